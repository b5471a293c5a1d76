#include <algorithm>
#include <tuple>
#include <unordered_set>

#include <unistd.h>
#include "client/recall.hpp"
#include "client/session.hpp"
#include "history/sacct.hpp"
#include "model/text.hpp"
#include "sdirect/client.hpp"
#include "slurm/clusters.hpp"
#include "slurm/hostlist.hpp"

namespace sdirect {
namespace {

JobStatus status_of(const PastJob& job, const HistoryOptions& options) {
  const JobId& part = job.records.front().status.job;
  const Ledger ledger({.cluster = part.cluster, .id = part.id});
  ledger.family().recall({&job, 1});
  if (ledger.lacks_indices()) Recall(part.cluster, {}, {}).find_indices(ledger.family());
  return ledger.report(slurm::merge_hosts, options.tasks);
}

/// The window has only some attempts and some tasks, so it is asked only which jobs to look up.
void add_history(const std::string& cluster, std::chrono::sys_seconds since,
                 const HistoryOptions& options, std::vector<JobStatus>& statuses) {
  slurm::require_cluster(cluster);
  std::unordered_set<std::uint32_t> ids;
  for (const history::Row& row : history::list_ended(cluster, since)) {
    if (!options.name || row.record.status.name == options.name)
      ids.insert(row.record.status.job.id);
  }
  for (const auto& [id, jobs] : history::load_jobs(cluster, ids, {}, {})) {
    for (const PastJob& job : jobs) {
      const bool over = std::ranges::all_of(
          job.records, [](const Record& record) { return record.status.finished; });
      if (!over || job.records.front().status.job.id != id || job.records.front().owner != getuid())
        continue;
      JobStatus status = status_of(job, options);
      const bool wanted = status.end_time >= since &&
                          (!options.name || status.name == options.name) &&
                          (options.states.empty() || contains(options.states, status.state));
      if (wanted) statuses.push_back(std::move(status));
    }
  }
}

}  // namespace

std::vector<JobStatus> Client::history(const HistoryOptions& options) const {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const std::chrono::sys_seconds since = options.since.value_or(now - std::chrono::hours(24));
  std::vector<JobStatus> statuses;
  if (since > now) return statuses;
  for (const std::string& cluster : session_->default_clusters())
    add_history(cluster, since, options, statuses);
  std::ranges::sort(statuses, {}, [](const JobStatus& status) {
    return std::tie(status.end_time, status.job.id);
  });
  return statuses;
}

}  // namespace sdirect
