#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "request/grammar.hpp"

namespace sdirect {

/// What a controller takes, unless its site has raised max_script_size.
inline constexpr std::size_t usual_script_limit = std::size_t{4} << 20U;

/// The script as Slurm can run it: without a byte-order mark, and with Unix line ends. Throws
/// BadInput if it is no script. `name` is for messages.
std::string clean_script(std::string text, std::string_view name);

/// Splits a line as sbatch splits a directive. Throws BadInput for an unclosed quote.
std::vector<std::string> split_words(std::string_view line, bool backslash_protects_space = true);

/// The same, but "" is a word, as in a shell.
std::vector<std::string> split_arguments(std::string_view line);

struct Directives {
  /// One for each component.
  std::vector<Settings> components;
  std::vector<std::string> notes;
};

/// Throws BadInput that names the line.
Directives read_directives(std::string_view script, std::string_view name, const Grammar& grammar,
                           const Dialect& dialect);

/// The words of all directives, whether or not they are options.
std::vector<std::string> directive_words(std::string_view script);

/// Whether sbatch would find #PBS or #BSUB lines to translate.
bool has_foreign_directives(std::string_view script);

/// The script with its #SBATCH lines made into plain comments.
std::string disable_directives(std::string_view script);

}  // namespace sdirect
