#include "sdirect/sbatch_command_line.hpp"

#include <fmt/format.h>

#include "client/sbatch.hpp"
#include "client/session.hpp"
#include "model/text.hpp"
#include "request/script.hpp"
#include "slurm/sbatch_dialect.hpp"

namespace sdirect {
namespace {

JobRequest with_options(JobRequest request, const SbatchCommandLine& line) {
  const std::vector<OptionValue>& first = line.components.front();
  request.options.insert(request.options.end(), first.begin(), first.end());
  request.later_components.assign(line.components.begin() + 1, line.components.end());
  return request;
}

}  // namespace

const Grammar& host_grammar() {
  static const Grammar grammar(slurm::release_lacks(), sbatch::plugin_options);
  return grammar;
}

SbatchCommandLine SbatchCommandLine::parse(std::span<const std::string> words,
                                           std::span<const ExtraOption> extras) {
  std::vector<Option> added;
  for (const ExtraOption& extra : extras) {
    added.push_back({.name = extra.name, .value = extra.takes_value ? "VALUE" : ""});
  }
  SbatchCommandLine line;
  while (true) {
    ParsedWords parsed = host_grammar().parse(words, added);
    auto& component = line.components.emplace_back();
    for (ParsedWords::Use& use : parsed.uses) {
      const bool extra =
          std::ranges::any_of(added, [&](const Option& one) { return &one == use.option; });
      (extra ? line.extras : component)
          .push_back({std::string(use.option->name), std::move(use.value)});
    }
    words = words.subspan(parsed.operands);
    if (words.empty() || words.front() != ":") break;
    words = words.subspan(1);
  }
  if (!words.empty()) {
    // A pasted dash makes an option look like the script's name.
    const std::string_view pasted = pasted_character(words.front().substr(0, 3));
    if (!pasted.empty()) throw BadInput(fmt::format("{} has {}", quote(words.front()), pasted));
  }
  line.operands.assign(words.begin(), words.end());
  return line;
}

std::vector<SbatchOption> SbatchCommandLine::options() {
  std::vector<SbatchOption> options;
  for (const OptionGroup& group : option_table()) {
    for (const Option& option : group.options) {
      if (option.is(Option::variable_only) || contains(slurm::release_lacks(), option.name))
        continue;
      options.push_back({group.title, option.name, option.letter, option.value, option.help,
                         option.is(Option::steering)});
    }
  }
  return options;
}

std::vector<std::string> SbatchCommandLine::split(std::string_view line) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return split_arguments(line);
}

bool SbatchCommandLine::has(std::string_view option) const {
  const auto named = [&](const std::vector<OptionValue>& list) {
    return std::ranges::find(list, option, &OptionValue::name) != list.end();
  };
  return named(extras) || std::ranges::any_of(components, named);
}

JobRequest SbatchCommandLine::request() const {
  if (!operands.empty()) return request_for(operands);
  return with_options(
      has("wrap") || has("external") ? JobRequest() : JobRequest::from_standard_input(), *this);
}

JobRequest SbatchCommandLine::request_for_program() const {
  return with_options(JobRequest::from_program(operands), *this);
}

JobRequest SbatchCommandLine::request_for(std::span<const std::string> command) const {
  if (has("wrap")) {
    throw BadInput(fmt::format("--wrap takes no script, but {} follows it; quote the whole command",
                               quote(command.front())));
  }
  std::string folder;
  for (const auto& options : components) {
    for (const auto& [name, value] : options)
      folder = name == "chdir" ? value.value_or("") : folder;
  }
  return with_options(
      JobRequest::from_script(command.front(), {command.begin() + 1, command.end()}, folder),
      *this);
}

}  // namespace sdirect
