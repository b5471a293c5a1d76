#include <fmt/format.h>

#include <map>
#include <unordered_set>

#include "client/actions.hpp"
#include "client/placement.hpp"
#include "client/survey.hpp"
#include "sdirect/client.hpp"
#include "slurm/control.hpp"

namespace sdirect {
namespace {

/// Slurm gives one answer for a job that is over, one that never was, a range with a gap in it,
/// and on 22.05 a task named by its own number, which it leaves running. A look tells them apart.
std::optional<JobError> settle(const Ledger& ledger) {
  const IndexSet live = ledger.current_tasks(
      [](const JobStatus& status) { return status.state <= JobState::running; });
  if (live.empty() || ledger.failure()) {
    const JobStatus status = ledger.brief();
    return status.finished ? std::nullopt : status.error;
  }
  JobId rest = ledger.job();
  if (!rest.tasks.empty()) rest.tasks = live;
  slurm::send_cancel(rest);
  return std::nullopt;
}

/// Cancels whole jobs all at once on each cluster. Says of each job that it has
/// tried whether that is the end of it.
std::map<const ActionResult*, bool> cancel_together(std::vector<ActionResult>& results,
                                                    Attempts& attempts) {
  std::map<std::string, std::vector<ActionResult*>> by_cluster;
  for (ActionResult& result : results) {
    if (!result.error && result.job.whole() && !is_federated(result.job.id))
      by_cluster[result.job.cluster].push_back(&result);
  }
  std::map<const ActionResult*, bool> tried;
  for (const auto& entry : by_cluster) {
    const std::vector<ActionResult*>& group = entry.second;
    if (group.size() < 2) continue;
    std::vector<std::uint32_t> ids;
    ids.reserve(group.size());
    for (const ActionResult* result : group) ids.push_back(result->job.id);
    // After a refusal of the whole request, they are sent one by one.
    ActionResult together{group.front()->job};
    attempts.run(together, [&] {
      const std::unordered_set<std::uint32_t> cancelled = slurm::send_cancels(entry.first, ids);
      for (const ActionResult* result : group) tried[result] = cancelled.contains(result->job.id);
    });
  }
  return tried;
}

}  // namespace

std::vector<ActionResult> Client::cancel(std::span<const JobId> jobs) {
  const std::vector<Ledger> ledgers = open_ledgers(*session_, jobs);
  std::vector<ActionResult> results;
  results.reserve(ledgers.size());
  for (const Ledger& ledger : ledgers) results.push_back({ledger.job(), ledger.failure()});

  Attempts attempts;
  const auto tried = cancel_together(results, attempts);
  std::vector<Ledger> unclear;
  std::vector<ActionResult*> places;
  for (std::size_t at = 0; at < results.size(); ++at) {
    ActionResult& result = results[at];
    attempts.run(result, [&] {
      const auto together = tried.find(&result);
      if (together != tried.end() ? together->second : slurm::send_cancel(result.job)) return;
      unclear.push_back(ledgers[at]);
      places.push_back(&result);
    });
  }
  look_once(unclear, {.recall = {.live = false}});
  for (std::size_t at = 0; at < unclear.size(); ++at) {
    attempts.run(*places[at], [&] { places[at]->error = settle(unclear[at]); });
  }
  return results;
}

void Client::cancel(const JobId& job) {
  const ActionResult result = cancel({&job, 1}).front();
  if (!result.error) return;
  const std::string message = fmt::format("{}: {}", result.job.to_string(), result.error->message);
  const ErrorKind kind = result.error->kind;
  if (kind == ErrorKind::unreachable || kind == ErrorKind::accounting_down)
    throw Unreachable(kind, message);
  throw Refused(kind, message);
}

}  // namespace sdirect
