#pragma once

#include <chrono>
#include <string_view>

#include "sdirect/export.hpp"

namespace sdirect {

/// Reads "250ms", "90s", "1.5h" or "1h30m"; a bare number is seconds. Throws BadInput.
SDIRECT_API std::chrono::milliseconds parse_duration(std::string_view text);

}  // namespace sdirect
