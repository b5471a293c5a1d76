#include "cli/definition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "sdirect/sbatch_command_line.hpp"

namespace sdirect::cli {
namespace {

constexpr std::array commands{
    &submit_command,  &run_command,     &status_command, &wait_command,       &watch_command,
    &logs_command,    &nodes_command,   &cancel_command, &hold_command,       &release_command,
    &requeue_command, &history_command, &doctor_command, &completion_command, &manual_command};

constexpr auto common_sbatch_options = std::to_array<std::string_view>(
    {"job-name", "account", "clusters", "partition", "time", "array", "dependency", "nodes",
     "ntasks", "cpus-per-task", "mem", "gpus", "output", "error", "wrap", "wait", "test-only"});

bool is_offered(const SbatchOption& option, const Command& command, Extent extent) {
  if (extent == Extent::common &&
      std::ranges::find(common_sbatch_options, option.name) == common_sbatch_options.end())
    return false;
  if (option.name == "help") return false;
  return command.operands == Operands::script || option.name == "quiet" ||
         option.name == "verbose" ||
         (!option.steering && option.name != "wrap" && option.name != "external");
}

}  // namespace

std::span<const Command* const> all_commands() { return commands; }

const Command& find_command(std::string_view name) {
  const auto* found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return **found;
  throw UsageError(fmt::format("unknown command '{}'", name));
}

std::vector<Section> sections_of(const Command& command, Extent extent) {
  std::vector<Section> sections;
  for (const SbatchOption& option : command.takes_sbatch_options() ? SbatchCommandLine::options()
                                                                   : std::vector<SbatchOption>()) {
    if (!is_offered(option, command, extent)) continue;
    const std::string_view title =
        extent == Extent::all ? option.group : "Common options of sbatch";
    if (sections.empty() || sections.back().title != title) sections.push_back({title, {}});
    sections.back().options.push_back({option.name, option.letter, option.value, option.help});
  }
  for (const OptionGroup& group : command.groups)
    sections.push_back({group.title, {group.options.begin(), group.options.end()}});
  if (extent == Extent::all && !sections.empty())
    sections.back().options.push_back({"help", 'h', "", "show a short help"});
  return sections;
}

}  // namespace sdirect::cli
