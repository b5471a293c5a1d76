#include "cli/parser.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cli/help.hpp"
#include "cli/text.hpp"
#include "sdirect/duration.hpp"

namespace sdirect::cli {
namespace {

void require_choice(std::string_view what, std::string_view choices, const std::string& word) {
  const std::vector<std::string_view> words = pieces_of(choices, '|');
  if (words.size() < 2 || std::ranges::find(words, word) != words.end()) return;
  throw UsageError(fmt::format("{} takes {} or {}, not '{}'", what,
                               fmt::join(words.begin(), words.end() - 1, ", "), words.back(),
                               word));
}

void check(const Command& command, const Given& given) {
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (const auto value = given.value(option.name))
        require_choice(fmt::format("--{}", option.name), option.value, *value);
    }
  }
  const std::size_t count = given.operands.size();
  using enum Operands;
  if (count == 0 && (command.operands == jobs || command.operands == one_job))
    throw UsageError("no job given");
  const std::size_t most = command.operands == word ? 1 : 0;
  if (count > most && (command.operands == none || command.operands == word))
    throw UsageError("unexpected argument '" + given.operands[most] + "'");
}

void declare(CLI::App& app, const Option& option, Given& given) {
  std::string names = fmt::format("--{}", option.name);
  if (option.letter != 0) names += fmt::format(",-{}", option.letter);
  if (option.name == "clusters") names += ",--cluster";
  const auto keep = [&given, name = option.name](const std::string& text) {
    given.options[std::string(name)] = text;
  };
  if (option.value.empty()) {
    app.add_flag_callback(names, [keep] { keep(""); });
  } else {
    app.add_option_function<std::string>(names, keep)->take_last();
  }
}

}  // namespace

std::optional<std::string> Given::value(std::string_view option) const {
  const auto found = options.find(option);
  return found != options.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::chrono::milliseconds> Given::duration(std::string_view option) const {
  try {
    const std::optional<std::string> text = value(option);
    return text ? std::optional(parse_duration(*text)) : std::nullopt;
  } catch (const BadInput& error) {
    throw UsageError(fmt::format("--{}: {}", option, error.what()));
  }
}

void Given::exclude(std::string_view one, std::string_view other) const {
  if (has(one) && has(other))
    throw UsageError(fmt::format("--{} and --{} exclude each other", one, other));
}

Given parse(const Command& command, Arguments arguments) {
  Given given;
  const auto is_option = [](const std::string& word) {
    return word.size() > 1 && word.front() == '-';
  };
  if (std::ranges::none_of(arguments, is_option)) {
    given.operands.assign(arguments.begin(), arguments.end());
    check(command, given);
    return given;
  }
  CLI::App app;
  // Not a declared positional, which would split at the commas and brackets of 12_[1,3].
  app.allow_extras();
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) declare(app, option, given);
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    print_help(command, Extent::common);
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (is_option(word)) throw UsageError(fmt::format("unknown option '{}'", word));
    given.operands.push_back(std::move(word));
  }
  check(command, given);
  return given;
}

Given parse(const Command& command, Arguments arguments, SbatchCommandLine& line) {
  std::vector<ExtraOption> extras;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options)
      extras.push_back({option.name.data(), !option.value.empty()});
  }
  line = as_usage([&] { return SbatchCommandLine::parse(arguments, extras); });
  if (line.has("help") || line.has("usage") || line.has("help-all")) {
    print_help(command, line.has("help-all") ? Extent::all : Extent::common);
    throw HelpShown();
  }
  if (line.has("version")) {
    print_version();
    throw HelpShown();
  }
  if (line.has("quiet") && line.has("verbose"))
    throw UsageError("--quiet and --verbose exclude each other");
  Given given{.options = {}, .operands = line.operands};
  for (const auto& [name, value] : line.extras) given.options[name] = value.value_or("");
  check(command, given);
  return given;
}

}  // namespace sdirect::cli
