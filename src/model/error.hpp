#pragma once

// Between the two forms of an error: a value for one of many jobs, and an exception.

#include <string>

#include "sdirect/error.hpp"

namespace sdirect {

inline JobError as_job_error(const Error& error) { return {error.kind(), error.what()}; }

/// Throws the exception that goes with the kind.
[[noreturn]] void fail(ErrorKind kind, const std::string& message);

}  // namespace sdirect
