// The commands that act on jobs: cancel, hold, release and requeue.

#include <algorithm>
#include <csignal>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"
#include "cli/waiting.hpp"

namespace sdirect::cli {
namespace {

int report(const std::vector<ActionResult>& results, bool json) {
  int code = 0;
  for (const ActionResult& result : results) {
    if (json) {
      print(to_json(result));
    } else if (!result.resubmit.empty()) {
      print("--array=" + result.resubmit.to_string());
    }
    if (!result.error) continue;
    complain(result.job, *result.error);
    code = exit_code::error;
  }
  return code;
}

/// Gives 0 once they have ended, however they did.
int await_ends(Client& client, const std::vector<ActionResult>& results, const Given& given,
               WaitOptions options) {
  std::vector<JobId> jobs;
  for (const ActionResult& result : results) {
    if (!result.error) jobs.push_back(result.job);
  }
  flush();
  options.stop = catch_interrupts();
  options.explain = false;
  const WaitResult result = wait_or_leave(client, jobs, given, options);
  end_if_interrupted();
  return result.end == WaitEnd::done ? 0 : exit_code::timed_out;
}

int cancel(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  const std::optional<std::string> signal_name = given.value("signal");
  const bool waits = given.has("wait");
  given.exclude("batch", "steps");
  SignalTarget target = given.has("batch") ? SignalTarget::script : SignalTarget::job;
  if (given.has("steps")) target = SignalTarget::steps;
  if (target != SignalTarget::job && !signal_name)
    throw UsageError("--batch and --steps need --signal");
  if (!waits) refuse_waiting_options(given, "wait");
  const WaitOptions options = wait_options(given);
  const int signal = signal_name ? as_usage([&] { return parse_signal(*signal_name); }) : 0;

  const std::vector<JobId> jobs = read_jobs(given.operands);
  Client client = given.client();
  const bool cancels = signal == 0 || (signal == SIGKILL && target == SignalTarget::job);
  const std::vector<ActionResult> results =
      cancels ? client.cancel(jobs) : client.signal(jobs, signal, target);
  const int code = report(results, given.has("json"));
  return waits ? std::max(code, await_ends(client, results, given, options)) : code;
}

int act(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  const std::vector<JobId> jobs = read_jobs(given.operands);
  Client client = given.client();
  const bool json = given.has("json");
  if (&command == &hold_command) return report(client.hold(jobs), json);
  if (&command == &release_command) return report(client.release(jobs), json);
  return report(client.requeue(jobs, {.failed = given.has("failed")}), json);
}

constexpr auto cancel_options = std::to_array<Option>({
    {"signal", 's', "SIGNAL", "do not cancel, but signal the script and its children"},
    {"batch", 'b', "", "with --signal, the script's shell alone"},
    {"steps", 0, "", "with --signal, the steps alone"},
    {"wait", 0, "", "return when the jobs have ended and left their nodes"},
});
constexpr auto cancel_groups = std::to_array<OptionGroup>(
    {{"What to do", cancel_options}, {"With --wait", waiting_options}, general_group});
constexpr auto requeue_options = std::to_array<Option>({{"failed", 0, "", "only what has failed"}});
constexpr auto requeue_groups =
    std::to_array<OptionGroup>({{"What to requeue", requeue_options}, general_group});
constexpr std::array plain_groups{general_group};
constexpr std::string_view usage = "[OPTIONS] JOB...";

}  // namespace

constinit const Command cancel_command{
    .name = "cancel",
    .summary = "cancel or signal jobs",
    .usage = usage,
    .description = "Cancel jobs. One that has already ended is no error.",
    .operands = Operands::jobs,
    .groups = cancel_groups,
    .examples =
        "sdirect cancel alpha:12 beta:7\nsdirect cancel --wait 'alpha:12_[5-9]'\n"
        "sdirect cancel --signal USR1 alpha:12",
    .run = cancel};

constinit const Command hold_command{
    .name = "hold",
    .summary = "keep jobs from starting",
    .usage = usage,
    .description = "Keep jobs from starting. One that runs goes on.",
    .operands = Operands::jobs,
    .groups = plain_groups,
    .examples = "sdirect hold alpha:12 'alpha:13_[5-9]'",
    .run = act};

constinit const Command release_command{.name = "release",
                                        .summary = "let held jobs start",
                                        .usage = usage,
                                        .description = "Let held jobs start.",
                                        .operands = Operands::jobs,
                                        .groups = plain_groups,
                                        .examples = "sdirect release alpha:12",
                                        .run = act};

constinit const Command requeue_command{
    .name = "requeue",
    .summary = "run jobs, or an array's failed tasks, again",
    .usage = usage,
    .description =
        "Run jobs again. For tasks that the controller has forgotten, print the --array that "
        "resubmits them.",
    .operands = Operands::jobs,
    .groups = requeue_groups,
    .examples = "sdirect requeue alpha:12\nsdirect requeue --failed alpha:13",
    .run = act};

}  // namespace sdirect::cli
