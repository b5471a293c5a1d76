// Signals, holds and requeues. Each looks first, because Slurm acts on part of a range and still
// reports an error, and none of these is safe to send twice.

#include <fmt/format.h>

#include <csignal>
#include "client/actions.hpp"
#include "client/placement.hpp"
#include "client/survey.hpp"
#include "sdirect/client.hpp"
#include "slurm/control.hpp"

namespace sdirect {
namespace {

using Action = std::function<void(const Ledger&, ActionResult&)>;

std::vector<ActionResult> act(Session& session, std::span<const JobId> jobs, const Action& action) {
  std::vector<Ledger> ledgers = open_ledgers(session, jobs);
  look_once(ledgers);
  Attempts attempts;
  std::vector<ActionResult> results;
  for (const Ledger& ledger : ledgers) {
    const JobStatus status = ledger.brief();
    ActionResult& result = results.emplace_back(
        ActionResult{ledger.job(), status.finished ? std::nullopt : status.error});
    attempts.run(result, [&] { action(ledger, result); });
  }
  return results;
}

[[noreturn]] void refuse(const std::string& message) { throw Refused(ErrorKind::refused, message); }

/// The reference, cut down to these tasks if it is to an array.
JobId narrowed(const Ledger& ledger, const IndexSet& tasks) {
  JobId job = ledger.job();
  if (ledger.family().is_array() && !job.task) job.tasks = tasks;
  return job;
}

bool runs(const JobStatus& status) {
  return status.state == JobState::running || status.state == JobState::suspended;
}

bool waits(const JobStatus& status) { return status.state == JobState::pending; }

bool has_failed(const JobStatus& status) { return status.shell_code().value_or(0) != 0; }

void set_held(const Ledger& ledger, bool held) {
  const IndexSet live =
      ledger.current_tasks([](const JobStatus& status) { return runs(status) || waits(status); });
  if (live.empty()) refuse("it has already ended");
  // By its number, an array stays one record on the controller.
  slurm::send_hold(ledger.job().whole() ? ledger.job() : narrowed(ledger, live), held);
}

void requeue_tasks(const Ledger& ledger, const RequeueOptions& options, ActionResult& result) {
  const auto wanted = [&](const JobStatus& status) {
    return options.failed ? has_failed(status) : !waits(status);
  };
  const IndexSet present = ledger.current_tasks(wanted) - ledger.family().unsplit();
  JobStatus status = ledger.report(nullptr, true);
  const bool unknown =
      options.failed && (status.complete == false || status.state == JobState::unknown);
  if (ledger.job().task) status.tasks = {status};
  std::vector<std::uint32_t> all;
  for (const JobStatus& task : status.tasks) {
    if (wanted(task)) all.push_back(key_of(task.job));
  }
  result.resubmit = IndexSet(std::move(all)) - present;
  if (!present.empty()) slurm::send_requeue(narrowed(ledger, present));

  const std::string done =
      present.empty() ? "" : fmt::format("tasks {} are requeued, but ", present.to_string());
  if (!result.resubmit.empty()) {
    throw Error(ErrorKind::incomplete, fmt::format("{0}the controller has no record of tasks {1}: "
                                                   "submit the script again with --array={1}",
                                                   done, result.resubmit.to_string()));
  }
  if (unknown)
    throw Error(ErrorKind::incomplete, done + "it is not known of every task whether it failed");
}

void requeue_job(const Ledger& ledger, const RequeueOptions& options) {
  if (ledger.job().component) refuse("a heterogeneous job can only be requeued whole");
  const JobStatus status = ledger.brief();
  if (options.failed && !has_failed(status)) return;
  if (!ledger.family().on_controller()) refuse("the controller no longer has it: submit it again");
  slurm::send_requeue(ledger.job());
}

}  // namespace

std::vector<ActionResult> Client::signal(std::span<const JobId> jobs, int signal,
                                         SignalTarget target) {
  if (signal <= 0 || signal >= NSIG) throw BadInput(fmt::format("there is no signal {}", signal));
  return act(*session_, jobs, [&](const Ledger& ledger, ActionResult&) {
    const IndexSet running = ledger.current_tasks(runs);
    if (!running.empty()) {
      // Slurm reaches a whole job through its script, and says nothing if there is none.
      const bool has_script = !ledger.family().sample()->status.stdout_path.empty();
      slurm::send_signal(narrowed(ledger, running), signal,
                         target == SignalTarget::job && !has_script ? SignalTarget::steps : target);
    } else if (!ledger.current_tasks(waits).empty()) {
      refuse("it has not started, so there is nothing to signal");
    }
  });
}

std::vector<ActionResult> Client::hold(std::span<const JobId> jobs) {
  return act(*session_, jobs, [&](const Ledger& ledger, ActionResult& result) {
    set_held(ledger, true);
    if (ledger.current_tasks(waits).empty()) {
      session_->notify(result.job.to_string() + " runs on: the hold counts only if it is requeued");
    }
  });
}

std::vector<ActionResult> Client::release(std::span<const JobId> jobs) {
  return act(*session_, jobs, [](const Ledger& ledger, ActionResult&) { set_held(ledger, false); });
}

std::vector<ActionResult> Client::requeue(std::span<const JobId> jobs,
                                          const RequeueOptions& options) {
  return act(*session_, jobs, [&](const Ledger& ledger, ActionResult& result) {
    if (ledger.family().is_array()) {
      requeue_tasks(ledger, options, result);
    } else {
      requeue_job(ledger, options);
    }
  });
}

}  // namespace sdirect
