#pragma once

// Reading --open-mode back from how a job was submitted. Each is empty if it is not named.

#include <optional>
#include <string_view>

namespace sdirect {

std::optional<bool> appends_in_submit_line(std::string_view line);
std::optional<bool> appends_in_script(std::string_view script);

}  // namespace sdirect
