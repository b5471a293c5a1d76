#include "request/grammar.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <getopt.h>

#include <array>
#include <mutex>
#include <numeric>

#include "model/text.hpp"

namespace sdirect {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

/// One run of getopt_long, whose state is global and may be the host program's.
class Scanner {
 public:
  explicit Scanner(std::span<const std::string> words) : alone_(mutex()) {
    arguments_.push_back(const_cast<char*>("sdirect"));
    for (const std::string& word : words) arguments_.push_back(const_cast<char*>(word.c_str()));
    arguments_.push_back(nullptr);
    optind = 0;
  }
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;
  ~Scanner() {
    optind = saved_index_;
    optarg = saved_argument_;
  }

  static std::size_t position() { return static_cast<std::size_t>(std::max(optind, 1) - 1); }

  int next(const std::string& letters, const ::option* names) {
    const int count = static_cast<int>(arguments_.size()) - 1;
    return getopt_long(count, arguments_.data(), letters.c_str(), names, nullptr);
  }

 private:
  static std::mutex& mutex() {
    static std::mutex shared;
    return shared;
  }

  std::scoped_lock<std::mutex> alone_;
  int saved_index_ = optind;
  char* saved_argument_ = optarg;
  std::vector<char*> arguments_;
};

static_assert(static_cast<int>(Arity::required) == required_argument &&
              static_cast<int>(Arity::optional) == optional_argument);

std::string_view long_name(std::string_view word) {
  return word.starts_with("--") ? cut(word.substr(2), '=').head : "";
}

const Option* named(std::span<const Option> options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  return found != options.end() ? &*found : nullptr;
}

const Option* named_or_abbreviated(std::span<const Option> options, std::string_view typed) {
  if (const Option* whole = named(options, typed)) return whole;
  const auto found = std::ranges::find_if(
      options, [&](const Option& option) { return option.name.starts_with(typed); });
  return found != options.end() ? &*found : nullptr;
}

}  // namespace

/// getopt_long's tables. Each option has one code: its letter, or a number past all letters.
class Grammar::GetoptTable {
 public:
  void add(std::string_view name, const Option& option) {
    const auto arity = static_cast<std::size_t>(option.arity());
    auto known = std::ranges::find(codes_, &option, &Code::option);
    if (known == codes_.end()) {
      const int spare = 256 + static_cast<int>(codes_.size());
      known = codes_.insert(known, {option.letter != 0 ? option.letter : spare, &option});
      if (option.letter != 0) letters.append(1, option.letter).append(arity, ':');
    }
    names.insert(names.end() - 1, {name.data(), static_cast<int>(arity), nullptr, known->code});
  }

  [[nodiscard]] const Option* find(int code) const {
    const auto found = std::ranges::find(codes_, code, &Code::code);
    return found != codes_.end() ? found->option : nullptr;
  }

  // Stop at the first operand, and print nothing.
  std::string letters = "+:";
  std::vector<::option> names{::option{}};

 private:
  struct Code {
    int code;
    const Option* option;
  };
  std::vector<Code> codes_;
};

std::string_view nearest_name(std::string_view typed,
                              std::span<const std::string_view> candidates) {
  constexpr std::size_t longest_name = 40;
  const std::string lower = to_lower(typed.substr(0, longest_name));
  std::string_view nearest;
  std::size_t least = std::max<std::size_t>(3, (lower.size() / 2) + 1);
  for (const std::string_view candidate : candidates) {
    const bool extends = candidate.size() > 2 && lower.starts_with(candidate);
    const std::size_t distance = edit_distance(lower, candidate);
    if (distance < least || (extends && nearest.empty())) {
      least = std::min(least, distance);
      nearest = candidate;
    }
  }
  return nearest;
}

std::string_view pasted_character(std::string_view word) {
  static constexpr auto lookalikes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\u2013", "an en dash in place of - or --"},
      {"\u2014", "an em dash in place of --"},
      {"\u2212", "a minus sign in place of -"},
      {"\u2010", "a typographic hyphen in place of -"},
      {"\u2011", "a non-breaking hyphen in place of -"},
      {"\u00a0", "a non-breaking space in place of a space"},
      {"\u200b", "an invisible zero-width space"},
      {"\u201d", "a typographic quote in place of \""},
  });
  for (const auto& [character, description] : lookalikes) {
    if (has_text(word, character)) return description;
  }
  return {};
}

Grammar::Grammar(std::span<const std::string_view> lacks, PluginOptions plugins)
    : plugins_(std::move(plugins)) {
  for (const OptionGroup& group : option_table()) {
    for (const Option& option : group.options) {
      if (contains(lacks, option.name)) continue;
      options_.push_back(&option);
      if (!option.is(Option::variable_only)) names_.push_back({option.name, &option});
    }
  }
  for (const OptionAlias& alias : option_aliases()) {
    names_.push_back({alias.name, &option(alias.stands_for)});
  }
  auto table = std::make_shared<GetoptTable>();
  for (const Name& name : names_) table->add(name.text, *name.option);
  table_ = std::move(table);
}

const Option& Grammar::option(std::string_view name) const {
  if (const auto found = std::ranges::find(names_, name, &Name::text); found != names_.end()) {
    return *found->option;
  }
  if (const Option* added = plugins_ ? named(plugins_(), name) : nullptr) return *added;
  throw BadInput(complaint(fmt::format("--{}", name), {}));
}

std::string Grammar::complaint(std::string_view word, std::span<const Option> extras) const {
  const std::string_view typed = long_name(word);
  if (const auto pasted = pasted_character(cut(word, '=').head); !pasted.empty()) {
    return fmt::format("{} has {}", quote(word), pasted);
  }
  if (typed.empty()) return fmt::format("unknown option in {}", quote(word));

  std::vector<std::string_view> all;
  std::vector<std::string_view> longer;
  for (const Name& name : names_) {
    if (name.text == typed) return fmt::format("--{} takes no value", typed);
    if (name.text.starts_with(typed)) longer.push_back(name.text);
    all.push_back(name.text);
  }
  if (longer.size() > 1) {
    return fmt::format("--{} could be --{}", typed, fmt::join(longer, " or --"));
  }
  for (const OptionGroup& group : option_table()) {
    if (const Option* other = named(group.options, typed);
        other != nullptr && !other->help.empty()) {
      return fmt::format("this release of Slurm has no --{}", typed);
    }
  }
  if (named(extras, typed) != nullptr) return fmt::format("--{} takes no value", typed);
  for (const Option& extra : extras) all.push_back(extra.name);
  const std::string_view nearest = longer.empty() ? nearest_name(typed, all) : longer[0];
  return fmt::format("unknown option {}{}{}", quote(cut(word, '=').head),
                     nearest.empty() ? "" : "; the nearest is --", nearest);
}

ParsedWords Grammar::parse(std::span<const std::string> words,
                           std::span<const Option> extras) const {
  ParsedWords parsed;
  if (words.empty()) return parsed;
  Scanner scanner(words);
  for (std::size_t at = 0; at < words.size(); at = Scanner::position()) {
    const std::string_view typed = long_name(words[at]);
    const Option* added = named(extras, typed);
    const auto abbreviated = [&](const Name& name) { return name.text.starts_with(typed); };
    if (added == nullptr && plugins_ && std::ranges::none_of(names_, abbreviated)) {
      added = named_or_abbreviated(plugins_(), typed);
    }
    GetoptTable single;
    if (added != nullptr) single.add(added->name, *added);
    const GetoptTable& table = added != nullptr ? single : *table_;

    const int code = scanner.next(table.letters, table.names.data());
    if (code == -1) break;
    if (code == ':') throw BadWord(at, fmt::format("{} needs a value", quote(words[at])));
    const Option* option = table.find(code);
    if (option == nullptr) throw BadWord(at, complaint(words[at], extras));
    parsed.uses.push_back(
        {option, optarg != nullptr ? std::optional<std::string>(optarg) : std::nullopt, at});
  }
  parsed.operands = Scanner::position();
  return parsed;
}

}  // namespace sdirect
