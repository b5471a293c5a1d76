#include "request/submitted_array.hpp"

#include "model/text.hpp"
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

/// Where sbatch's own options end.
std::size_t script_position(std::string_view line, std::span<const std::string_view> words,
                            std::string_view command) {
  const auto names_script = [&](std::string_view text) {
    return !text.empty() && command.ends_with(text) &&
           (command == text || command[command.size() - text.size() - 1] == '/');
  };
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (names_script(line.substr(static_cast<std::size_t>(words[at].data() - line.data()))))
      return at;
  }
  // The script's name may also be the value of the option before it, as in -J job.sh.
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (names_script(words[at]) && words[at - 1] != "-J" && words[at - 1] != "--job-name")
      return at;
  }
  return words.size();
}

}  // namespace

std::optional<IndexSet> array_in_submit_line(std::string_view line, std::string_view command,
                                             const IndexSet& seen) {
  const std::vector<std::string_view> words = split(line, ' ');
  std::optional<IndexSet> result;
  const std::size_t end = script_position(line, words, command);
  for (std::size_t at = 1; at < end; ++at) {
    // A command that follows the array is not sbatch's.
    if (result && words[at].starts_with("--wr")) break;
    take_if_array(std::span(words).subspan(at), seen, result);
  }
  return result;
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
