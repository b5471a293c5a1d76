#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sdirect::cli {

/// Standard output cannot be written.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Adds a line to standard output, which is buffered.
void print(std::string_view line);

/// Throws OutputError. If the reader has gone, the process ends quietly, by SIGPIPE.
void flush();

/// A line on standard error, under the program's name.
void say(std::string_view message);

/// The text with control characters and broken UTF-8 spelled out, so that it cannot drive a
/// terminal.
std::string printable(std::string_view text);

/// RFC 3339, in UTC.
std::string timestamp(std::chrono::sys_seconds time);

}  // namespace sdirect::cli
