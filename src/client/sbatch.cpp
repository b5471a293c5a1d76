#include "client/sbatch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <deque>

#include "cache/folder.hpp"
#include "model/text.hpp"
#include "slurm/sbatch_dialect.hpp"
#include "slurm/site.hpp"
#include "system/process.hpp"

namespace sdirect::sbatch {
namespace {

Outcome run(const Plan& plan, const char* first_argument, Environment environment) {
  Command command{.words = {slurm::command_path("sbatch"), first_argument},
                  .environment = std::move(environment)};
  command.words.insert(command.words.end(), plan.sbatch_arguments.begin(),
                       plan.sbatch_arguments.end());
  if (plan.sbatch_reads_input) command.input = plan.script;
  return run_command(command);
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  for (std::string_view line : split(text, '\n')) {
    for (const std::string_view prefix : {"sbatch: ", "error: "}) {
      if (line.starts_with(prefix)) line.remove_prefix(prefix.size());
    }
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

/// Only sbatch's words tell a refusal from a lost reply.
[[noreturn]] void raise(const Outcome& outcome, const Plan& plan) {
  const std::string cause =
      fmt::format("{}", fmt::join(lines_of(outcome.errors + outcome.output), "; "));
  if (has_text(cause, "(connect failure)") || has_text(cause, "Munge encode failed")) {
    throw Unreachable(
        ErrorKind::unreachable,
        fmt::format("sbatch cannot reach the controller of {}: {}", plan.cluster, cause));
  }
  constexpr auto lost_reply = std::to_array<std::string_view>(
      {"Socket timed out", "Zero Bytes", "(send failure)", "(receive failure)",
       "(shutdown failure)", "Connection reset", "Insane message", "Unexpected message",
       "Unexpected missing socket", "Protocol authentication error", "Incomplete packet"});
  if (outcome.killed || outcome.exit_code == 0 ||
      std::ranges::any_of(lost_reply,
                          [&](std::string_view words) { return has_text(cause, words); })) {
    throw InDoubt(cause.empty() ? "sbatch ended without an id" : cause, 0);
  }
  throw Refused(ErrorKind::refused,
                fmt::format("sbatch refused the job for {}: {}", plan.cluster, cause));
}

/// The word after `label` in sbatch's sentence about a trial.
std::string word_after(std::string_view sentence, std::string_view label) {
  const auto at = sentence.find(label);
  if (at == std::string_view::npos) return {};
  return std::string(cut(sentence.substr(at + label.size()), ' ').head);
}

struct PluginOptions {
  PluginOptions() {
    if (slurm::submit_plugins().spank.empty()) return;
    const std::string help =
        run_command({{slurm::command_path("sbatch"), "--help"}, current_environment()}).output;
    const auto start = help.find("Options provided by plugins");
    if (start == std::string::npos) return;
    for (const std::string_view line : split(std::string_view(help).substr(start), '\n')) {
      if (line.starts_with("      --")) add(cut(line.substr(8), ' ').head);
    }
  }

  /// Takes "name", "name=VALUE" or "name[=VALUE]".
  void add(std::string_view usage) {
    const auto end = std::min(usage.find_first_of("=["), usage.size());
    Option& option = options.emplace_back();
    option.name = names.emplace_back(usage.substr(0, end));
    option.traits = Option::needs_sbatch | Option::accumulates;
    if (end < usage.size()) option.value = usage[end] == '[' ? "[VALUE]" : "VALUE";
  }

  std::deque<std::string> names;
  std::vector<Option> options;
};

}  // namespace

slurm::Accepted send_job(const Plan& plan, std::uint32_t& mark) {
  const cache::ActionNote note;
  const Outcome outcome = run(plan, "--parsable", plan.environment);
  mark = static_cast<std::uint32_t>(outcome.process);
  // A plugin may print on either stream. The id is the last line that is one.
  slurm::Accepted accepted{.messages = lines_of(outcome.errors)};
  std::vector<std::string> printed = lines_of(outcome.output);
  const auto id_in = [](const std::string& line) {
    return to_number<std::uint32_t>(cut(line, ';').head);
  };
  const auto last =
      std::ranges::find_if(printed.rbegin(), printed.rend(),
                           [&](const std::string& line) { return id_in(line).has_value(); });
  if (last == printed.rend() || outcome.exit_code.value_or(0) != 0) raise(outcome, plan);
  accepted.id = id_in(*last).value_or(0);
  printed.erase(std::next(last).base());
  accepted.messages.insert(accepted.messages.end(), printed.begin(), printed.end());
  return accepted;
}

Forecast send_trial(const Plan& plan) {
  Environment environment = plan.environment;
  environment["SLURM_TIME_FORMAT"] = "%s";
  const Outcome outcome = run(plan, "--test-only", std::move(environment));
  Forecast forecast{.cluster = plan.cluster};
  for (const std::string& line : lines_of(outcome.errors + outcome.output)) {
    const auto start = to_number<std::int64_t>(word_after(line, " to start at "));
    if (!start) {
      forecast.notes.push_back(line);
      continue;
    }
    forecast.start_time = std::chrono::sys_seconds(std::chrono::seconds(*start));
    forecast.cpus = to_number<std::uint32_t>(word_after(line, " using ")).value_or(0);
    forecast.nodelist = word_after(line, has_text(line, " on nodes ") ? " on nodes " : " on ");
    forecast.partition = word_after(line, " in partition ");
  }
  if (forecast.start_time == std::chrono::sys_seconds{}) {
    throw Refused(ErrorKind::refused, fmt::format("sbatch cannot run the job on {}: {}",
                                                  plan.cluster, fmt::join(forecast.notes, "; ")));
  }
  return forecast;
}

std::span<const Option> plugin_options() {
  static const PluginOptions found;
  return found.options;
}

}  // namespace sdirect::sbatch
