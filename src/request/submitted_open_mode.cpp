#include "request/submitted_open_mode.hpp"

#include "model/text.hpp"
#include "request/script.hpp"

namespace sdirect {
namespace {

template <class Words>
std::optional<bool> appends_in(const Words& words) {
  std::optional<bool> appends;
  for (std::size_t at = 0; at < words.size(); ++at) {
    auto [name, value] = cut(words[at], '=');
    // sbatch takes abbreviations, of the option and of its value.
    if (name.size() < 4 || !std::string_view("--open-mode").starts_with(name)) continue;
    if (!value && at + 1 < words.size()) value = words[at + 1];
    appends = to_lower(value.value_or("")).starts_with('a');
  }
  return appends;
}

}  // namespace

std::optional<bool> appends_in_submit_line(std::string_view line) {
  return appends_in(split(line, ' '));
}

std::optional<bool> appends_in_script(std::string_view script) {
  return appends_in(directive_words(script));
}

}  // namespace sdirect
