#pragma once

// The controller forgets which indices an array was given. These read them back. Each takes only
// an answer that holds all the indices that were `seen`.

#include <optional>
#include <string_view>

#include "sdirect/index_set.hpp"

namespace sdirect {

/// `line` is a command line whose words were joined without quotes. `command` is the
/// script's path, on 22.05 with its arguments, or empty.
std::optional<IndexSet> array_in_submit_line(std::string_view line, std::string_view command,
                                             const IndexSet& seen);

/// The word that most likely names the script; empty if there is none.
std::string_view script_in_submit_line(std::string_view line);

std::optional<IndexSet> array_in_script(std::string_view script, const IndexSet& seen);

}  // namespace sdirect
