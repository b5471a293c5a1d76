#pragma once

#include <stdexcept>
#include <stop_token>
#include <string_view>

#include "cli/text.hpp"

namespace sdirect::cli {

/// Standard output cannot be written.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Its reader has gone, which needs no message.
struct ClosedPipe : OutputError {
  using OutputError::OutputError;
};

/// Adds a line to standard output, which is buffered.
void print(std::string_view line);

/// Throws OutputError.
void flush();

/// Writes a job's own bytes, unbuffered. After a stop, it drops what the reader will not take.
/// Throws OutputError.
void pass_on(int descriptor, std::string_view bytes, const std::stop_token& stop = {});

/// A line on standard error, under the program's name.
void say(std::string_view message);

}  // namespace sdirect::cli
