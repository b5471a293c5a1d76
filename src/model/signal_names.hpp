#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sdirect {

/// Reads "USR1", "sigusr1" or "10".
std::optional<std::uint16_t> signal_number(std::string_view text);

/// "signal 9 (KILL)".
std::string signal_in_words(int signal);

}  // namespace sdirect
