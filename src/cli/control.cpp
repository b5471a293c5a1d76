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
    complain(result.job, result.error->message);
    code = exit_code::error;
  }
  return code;
}

/// Gives 0 once they have ended, however they did.
int await_ends(Client& client, const std::vector<ActionResult>& results, const WaitFlags& flags,
               WaitOptions options) {
  std::vector<JobId> jobs;
  for (const ActionResult& result : results) {
    if (!result.error) jobs.push_back(result.job);
  }
  flush();
  options.stop = catch_interrupts();
  const WaitResult result = wait_or_leave(client, jobs, flags, options);
  end_if_interrupted();
  return result.end == WaitEnd::done ? 0 : exit_code::timed_out;
}

}  // namespace

int cancel(Arguments arguments) {
  Parser parser("cancel", "Cancel jobs. One that has already ended is no error.",
                "  sdirect cancel alpha:12 beta:7\n  sdirect cancel --wait 'alpha:12_[5-9]'\n  "
                "sdirect cancel --signal USR1 alpha:12");
  std::optional<std::string> signal_name;
  bool batch = false;
  bool steps = false;
  bool waits = false;
  WaitFlags flags;
  parser.option("-s,--signal", "SIGNAL", signal_name,
                "do not cancel, but signal the script and its children");
  parser.flag("-b,--batch", batch, "with --signal, the script's shell alone");
  parser.flag("--steps", steps, "with --signal, the steps alone");
  parser.flag("--wait", waits, "return when the jobs have ended and left their nodes");
  flags.add_to(parser);
  parser.parse(arguments);
  if (batch && steps) throw UsageError("--batch and --steps exclude each other");
  if ((batch || steps) && !signal_name) throw UsageError("--batch and --steps need --signal");
  flags.require_wait(waits);
  const WaitOptions options = flags.options();
  const int signal = signal_name ? as_usage([&] { return parse_signal(*signal_name); }) : 0;
  SignalTarget target = batch ? SignalTarget::script : SignalTarget::job;
  if (steps) target = SignalTarget::steps;

  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  Client client = make_client(parser.clusters);
  const bool cancels = signal == 0 || (signal == SIGKILL && target == SignalTarget::job);
  const std::vector<ActionResult> results =
      cancels ? client.cancel(jobs) : client.signal(jobs, signal, target);
  const int code = report(results, parser.json);
  return waits ? std::max(code, await_ends(client, results, flags, options)) : code;
}

int hold(Arguments arguments) {
  Parser parser("hold", "Keep jobs from starting.", "  sdirect hold alpha:12 'alpha:13_[5-9]'");
  parser.parse(arguments);
  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  return report(make_client(parser.clusters).hold(jobs), parser.json);
}

int release(Arguments arguments) {
  Parser parser("release", "Let held jobs start.", "  sdirect release alpha:12");
  parser.parse(arguments);
  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  return report(make_client(parser.clusters).release(jobs), parser.json);
}

int requeue(Arguments arguments) {
  Parser parser("requeue",
                "Run jobs again. For tasks that the controller has forgotten, print the --array "
                "that resubmits them.",
                "  sdirect requeue alpha:12\n  sdirect requeue --failed alpha:13");
  RequeueOptions options;
  parser.flag("--failed", options.failed, "only what has failed");
  parser.parse(arguments);
  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  return report(make_client(parser.clusters).requeue(jobs, options), parser.json);
}

}  // namespace sdirect::cli
