#include <fmt/format.h>

#include <array>
#include <map>
#include <unordered_set>

#include "client/actions.hpp"
#include "client/placement.hpp"
#include "client/survey.hpp"
#include "model/error.hpp"
#include "sdirect/client.hpp"
#include "slurm/control.hpp"

namespace sdirect {
namespace {

bool is_live(const JobStatus& status) { return status.state <= JobState::running; }

/// Slurm gives one answer for a job that is over, one that never was, a range with a gap in it,
/// and on 22.05 a task named by its own number, which it leaves running. A look tells them apart.
std::optional<JobError> settle(const Ledger& ledger) {
  const IndexSet live = ledger.current_tasks(is_live);
  if (live.empty() || ledger.failure()) {
    const JobStatus status = ledger.brief();
    return status.finished ? std::nullopt : status.error;
  }
  JobId rest = ledger.job();
  if (!rest.tasks.empty()) rest.tasks = live;
  slurm::send_cancel(rest);
  return std::nullopt;
}

/// Says of each job that has been tried whether that is the end of it.
using Tried = std::map<const ActionResult*, bool>;

void cancel_jobs(const std::vector<ActionResult*>& group, Tried& tried) {
  std::vector<std::uint32_t> ids;
  ids.reserve(group.size());
  for (const ActionResult* result : group) ids.push_back(result->job.id);
  const std::unordered_set<std::uint32_t> cancelled =
      slurm::send_cancels(group.front()->job.cluster, ids);
  for (const ActionResult* result : group) tried[result] = cancelled.contains(result->job.id);
}

/// It looks first, as a task that is cancelled while it waits leaves no trace that it was there.
void cancel_tasks(const std::vector<ActionResult*>& group, Tried& tried) {
  Ledger array({.cluster = group.front()->job.cluster, .id = group.front()->job.id});
  Survey(array.job().cluster, {.recall = Recall::nothing}).look(std::array{&array});
  std::vector<std::uint32_t> indices;
  indices.reserve(group.size());
  for (const ActionResult* result : group) indices.push_back(key_of(result->job));
  if (!array.family().is_array() || array.family().alias()) return;
  JobId live = array.job();
  live.tasks = IndexSet(std::move(indices)) & array.current_tasks(is_live);
  // Slurm's complaint can only be that one has ended since.
  if (!live.tasks.empty()) slurm::send_cancel(live);
  for (const ActionResult* result : group) tried[result] = live.tasks.contains(key_of(result->job));
}

/// Cancels each cluster's whole jobs at once, and each array's single tasks.
Tried cancel_together(std::vector<ActionResult>& results, Attempts& attempts) {
  std::map<std::pair<std::string, std::uint32_t>, std::vector<ActionResult*>> groups;
  for (ActionResult& result : results) {
    const JobId& job = result.job;
    if (!result.error && (job.whole() || job.task) && !is_federated(job.id))
      groups[{job.cluster, job.task ? job.id : 0}].push_back(&result);
  }
  Tried tried;
  for (const auto& entry : groups) {
    const std::vector<ActionResult*>& group = entry.second;
    const JobId& first = group.front()->job;
    if (group.size() < (first.task ? 3 : 2)) continue;
    // After a refusal of the whole request, they are sent one by one.
    ActionResult together{first};
    attempts.run(together,
                 [&] { first.task ? cancel_tasks(group, tried) : cancel_jobs(group, tried); });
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
  fail(result.error->kind, fmt::format("{}: {}", result.job.to_string(), result.error->message));
}

}  // namespace sdirect
