#include "request/submitted_array.hpp"

#include "model/text.hpp"
#include "request/option.hpp"
#include "request/script.hpp"
#include "request/values.hpp"

namespace sdirect {
namespace {

// Not sbatch's grammar: the quotes are lost, and a site's plugins may have added any option.
std::optional<std::string_view> array_value(std::span<const std::string_view> words) {
  const std::string_view word = words.front();
  const std::optional<std::string_view> next = words.size() > 1 ? words[1] : "";
  if (word.starts_with("--")) {
    const auto [name, value] = cut(word.substr(2), '=');
    if (name.size() < 2 || !std::string_view("array").starts_with(name)) return std::nullopt;
    return value ? value : next;
  }
  // Letters that take no value may share the word.
  const auto letter = word.find_first_not_of("HOQWsv", 1);
  if (!word.starts_with('-') || letter == std::string_view::npos || word[letter] != 'a') {
    return std::nullopt;
  }
  return letter + 1 < word.size() ? word.substr(letter + 1) : next;
}

void take_if_array(std::span<const std::string_view> words, const IndexSet& seen,
                   std::optional<IndexSet>& result) {
  const auto value = array_value(words);
  if (!value) return;
  try {
    IndexSet indices = read_array(*value);
    if ((seen - indices).empty()) result = std::move(indices);
  } catch (const BadInput&) {
    // It was a piece of some other option's value.
    return;
  }
}

bool value_follows(std::string_view word) {
  for (const OptionGroup& group : option_table()) {
    for (const Option& option : group.options) {
      const bool named = word.starts_with("--")
                             ? option.name == word.substr(2)
                             : option.letter == word.back() &&
                                   word.find_first_not_of("HOQWsv", 1) == word.size() - 1;
      if (named) return option.arity() == Arity::required;
    }
  }
  // An abbreviation, or a plugin's option. Most take a value.
  return word.starts_with("--") && !contains(word, '=');
}

/// The first word that is neither an option nor its value. A value with spaces in it makes this too
/// early.
std::size_t first_operand(std::span<const std::string_view> words) {
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (word == "--") return at + 1;
    if (word.starts_with("--wr")) break;
    if (!word.starts_with('-') && word != ":") return at;
    if (word.size() > 1 && value_follows(word)) ++at;
  }
  return words.size();
}

/// Where sbatch's own options end.
std::size_t script_position(std::string_view line, std::span<const std::string_view> words,
                            std::string_view command) {
  const auto names_script = [&](std::string_view text) {
    return !text.empty() && command.ends_with(text) &&
           (command == text || command[command.size() - text.size() - 1] == '/');
  };
  const std::size_t earliest = first_operand(words);
  for (std::size_t at = earliest; at < words.size(); ++at) {
    const std::string_view rest =
        line.substr(static_cast<std::size_t>(words[at].data() - line.data()));
    if (names_script(words[at]) || names_script(rest)) return at;
  }
  return earliest;
}

}  // namespace

std::string_view script_in_submit_line(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  const std::size_t at = first_operand(words);
  return at < words.size() ? words[at] : "";
}

std::optional<IndexSet> array_in_submit_line(std::string_view line, std::string_view command,
                                             const IndexSet& seen) {
  const std::vector<std::string_view> words = split(line, ' ');
  const std::size_t end =
      line.starts_with("sdirect submit --array=") ? 3 : script_position(line, words, command);
  std::optional<IndexSet> result;
  for (std::size_t at = 1; at < end; ++at) {
    // A command that follows the array is not sbatch's.
    if (result && words[at].starts_with("--wr")) break;
    take_if_array(std::span(words).subspan(at), seen, result);
  }
  if (result) return result;
  // The rest may be the script's arguments, so it can confirm what was seen, but add nothing.
  for (std::size_t at = end; at < words.size(); ++at)
    take_if_array(std::span(words).subspan(at), seen, result);
  return result == seen ? result : std::nullopt;
}

std::optional<IndexSet> array_in_script(std::string_view script, const IndexSet& seen) {
  const std::vector<std::string> header = directive_words(script);
  const std::vector<std::string_view> words(header.begin(), header.end());
  std::optional<IndexSet> result;
  for (std::size_t at = 0; at < words.size(); ++at) {
    take_if_array(std::span(words).subspan(at), seen, result);
  }
  return result;
}

}  // namespace sdirect
