#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "sdirect/export.hpp"

namespace sdirect {

/// Reads "250ms", "90s", "1.5h" or "1h30m"; a bare number is seconds. Throws BadInput.
SDIRECT_API std::chrono::milliseconds parse_duration(std::string_view text);

/// The way back, in whole seconds: "1h30m".
SDIRECT_API std::string format_duration(std::chrono::seconds time);

/// Reads a duration, which counts back from now, or a time such as "2030-01-31" or
/// "2030-01-31T09:00:00", which is local unless it ends in Z or an offset. Throws BadInput.
SDIRECT_API std::chrono::sys_seconds parse_past_time(std::string_view text);

}  // namespace sdirect
