#pragma once

// Text for people to read.

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sdirect::cli {

/// The text with control characters and broken UTF-8 spelled out, so that it cannot drive a
/// terminal.
std::string printable(std::string_view text);
bool is_plain_ascii(std::string_view text);

// These take printable text, and count a terminal's columns.

std::size_t width_of(std::string_view text);
/// Ends in "..." if it was cut.
std::string shortened(std::string_view text, std::size_t width);
/// Breaks at spaces, and inside a word only if that is too long for a line.
std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);

std::vector<std::string_view> pieces_of(std::string_view text, char separator);

/// RFC 3339, in UTC.
std::string timestamp(std::chrono::sys_seconds time);
/// "1:02:03".
std::string clock_time(std::chrono::seconds time);

}  // namespace sdirect::cli
