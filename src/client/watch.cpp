// The calls that only wait or watch.

#include <fmt/format.h>

#include "client/placement.hpp"
#include "client/wait.hpp"
#include "slurm/clusters.hpp"
#include "slurm/site.hpp"

namespace sdirect {
namespace {

/// The local one first.
std::vector<std::string> every_cluster(const Session& session, const slurm::Limit& limit) {
  std::vector<std::string> clusters{slurm::site().cluster};
  try {
    for (std::string& name : slurm::cluster_names("all", limit)) {
      if (name != clusters.front()) clusters.push_back(std::move(name));
    }
  } catch (const Error& error) {
    session.notify(fmt::format("{}; watching only {}", error.what(), clusters.front()));
  }
  return clusters;
}

}  // namespace

WaitResult Client::wait(std::span<const JobId> jobs, const WaitOptions& options) {
  std::vector<Ledger> ledgers;
  try {
    ledgers = open_ledgers(*session_, jobs, Wait::limit_of(options));
  } catch (const slurm::Abandoned&) {
    WaitResult result{.end = cut_short(options), .jobs = {}, .first = {}};
    for (const JobId& job : jobs) result.jobs.push_back(never_answered(job));
    return result;
  }
  return Wait(*session_, std::move(ledgers), options).run();
}

JobStatus Client::wait(const JobId& job, const WaitOptions& options) {
  return std::move(wait({&job, 1}, options).jobs.front());
}

WaitEnd Client::watch_own_jobs(const WaitOptions& options) {
  WaitOptions endless = options;
  endless.until = Until::finished;
  endless.any = false;
  const bool named = session_->names_clusters();
  try {
    const slurm::Limit limit = Wait::limit_of(options);
    const auto clusters =
        named ? session_->default_clusters(limit) : every_cluster(*session_, limit);
    return Wait(*session_, clusters, !named, endless).run().end;
  } catch (const slurm::Abandoned&) {
    return cut_short(options);
  }
}

}  // namespace sdirect
