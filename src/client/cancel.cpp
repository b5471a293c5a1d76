#include <fmt/format.h>

#include "client/survey.hpp"
#include "slurm/control.hpp"

namespace sdirect {
namespace {

/// Slurm gives one answer for a job that is over, one that never was, a range with a gap in it,
/// and on 22.05 a task named by its own number, which it leaves running. A look tells them apart.
std::optional<JobError> settle(const Ledger& ledger) {
  if (ledger.live_tasks().empty()) {
    const JobStatus status = ledger.brief();
    return status.finished ? std::nullopt : status.error;
  }
  JobId rest = ledger.job();
  if (!rest.tasks.empty()) rest.tasks = ledger.live_tasks();
  slurm::send_cancel(rest);
  return std::nullopt;
}

}  // namespace

std::vector<CancelResult> Client::cancel(std::span<const JobId> jobs) {
  std::vector<Ledger> ledgers = open_ledgers(*session_, jobs);
  std::vector<CancelResult> results;
  std::map<std::string, JobError> silent_clusters;
  const auto attempt = [&](CancelResult& result, const auto& action) {
    if (const auto silent = silent_clusters.find(result.job.cluster);
        silent != silent_clusters.end()) {
      result.error = silent->second;
      return;
    }
    try {
      action();
    } catch (const Error& error) {
      result.error = as_job_error(error);
      // Each further job there would cost another time-out.
      if (dynamic_cast<const Unreachable*>(&error) != nullptr) {
        silent_clusters.emplace(result.job.cluster, *result.error);
      }
    }
  };

  std::vector<Ledger> unclear;
  std::vector<std::size_t> places;
  for (const Ledger& ledger : ledgers) {
    CancelResult& result = results.emplace_back(CancelResult{ledger.job(), ledger.failure()});
    if (result.error) continue;
    attempt(result, [&] {
      if (slurm::send_cancel(result.job)) return;
      unclear.push_back(ledger);
      places.push_back(results.size() - 1);
    });
  }
  look_once(unclear, {.eager = false});
  for (std::size_t at = 0; at < unclear.size(); ++at) {
    CancelResult& result = results[places[at]];
    attempt(result, [&] { result.error = settle(unclear[at]); });
  }
  return results;
}

void Client::cancel(const JobId& job) {
  const CancelResult result = cancel({&job, 1}).front();
  if (!result.error) return;
  const std::string message = fmt::format("{}: {}", result.job.to_string(), result.error->message);
  const ErrorKind kind = result.error->kind;
  if (kind == ErrorKind::unreachable || kind == ErrorKind::accounting_down)
    throw Unreachable(kind, message);
  throw Refused(kind, message);
}

}  // namespace sdirect
