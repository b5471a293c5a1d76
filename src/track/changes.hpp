#pragma once

#include <cstddef>

#include "sdirect/job_status.hpp"

namespace sdirect {

/// Differs between two statuses of a job if a JobChange lies between them.
std::size_t digest_of(const JobStatus& status, bool with_forecast);

}  // namespace sdirect
