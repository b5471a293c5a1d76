#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sdirect {

/// Reads "USR1", "sigusr1" or "10".
std::optional<std::uint16_t> signal_number(std::string_view text);

}  // namespace sdirect
