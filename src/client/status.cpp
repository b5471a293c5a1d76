#include <fmt/format.h>

#include "client/explainer.hpp"
#include "client/placement.hpp"
#include "client/survey.hpp"
#include "model/error.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/query.hpp"

namespace sdirect {
namespace {

std::string why_no_nodes(const JobStatus& status) {
  if (status.error) return status.error->message;
  if (status.complete == false) return "some of its tasks are not accounted for";
  if (status.finished) return "it ended before it was given any";
  if (!status.start_time) return "it has not started";
  return "not all of it has been given nodes yet, or Slurm lists only some";
}

std::unique_ptr<SharedListings> listings_for(const Session& session) {
  const auto max_age = session.options().max_age;
  return max_age ? std::make_unique<SharedListings>(*max_age) : nullptr;
}

void report(std::vector<Ledger> ledgers, const StatusOptions& options,
            std::vector<JobStatus>& statuses) {
  statuses.reserve(statuses.size() + ledgers.size());
  for (Ledger& each : ledgers) {
    // Each is freed as soon as it is done with.
    const Ledger ledger = std::move(each);
    statuses.push_back(ledger.report(slurm::merge_hosts, options.tasks, options.group_tasks));
  }
}

}  // namespace

JobStatus Client::status(const JobId& job, const StatusOptions& options) const {
  return std::move(status({&job, 1}, options).front());
}

std::vector<JobStatus> Client::status(std::span<const JobId> jobs,
                                      const StatusOptions& options) const {
  const std::unique_ptr<SharedListings> shared = listings_for(*session_);
  std::vector<Ledger> ledgers = open_ledgers(*session_, jobs);
  look_until_sure(ledgers, {.recall = {.ended = options.history}, .shared = shared.get()});
  if (options.explain && !shared) explain(ledgers);
  std::vector<JobStatus> statuses;
  report(std::move(ledgers), options, statuses);
  return statuses;
}

std::vector<JobId> Client::active(std::span<const JobId> jobs) const {
  const std::vector<JobStatus> statuses = status(jobs, {.history = false, .explain = false});
  std::vector<JobId> found;
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    const std::optional<bool> active = statuses[at].active();
    if (const auto& error = statuses[at].error; error && !active)
      fail(error->kind, fmt::format("{}: {}", jobs[at].to_string(), error->message));
    if (active == true) found.push_back(jobs[at]);
  }
  return found;
}

std::vector<JobStatus> Client::own_jobs(const StatusOptions& options) const {
  const std::unique_ptr<SharedListings> shared = listings_for(*session_);
  const Survey::Policy policy{.recall = {.ended = options.history, .scripts_of_live = false},
                              .shared = shared.get()};
  std::vector<JobStatus> statuses;
  for (const std::string& cluster : session_->default_clusters()) {
    try {
      std::vector<Ledger> ledgers = Survey(cluster, policy).own_jobs();
      if (options.explain && !shared) explain(ledgers);
      report(std::move(ledgers), options, statuses);
    } catch (const Error& error) {
      JobStatus& failure = statuses.emplace_back();
      failure.job.cluster = cluster;
      failure.error = as_job_error(error);
    }
  }
  return statuses;
}

std::vector<std::string> Client::nodes(const JobId& job) const {
  std::vector<Ledger> ledgers = open_ledgers(*session_, {&job, 1});
  look_until_sure(ledgers);
  const Ledger& ledger = ledgers.front();
  JobStatus status = ledger.report(slurm::merge_hosts, false);
  if (status.nodes.empty() && status.has_flag("COMPLETING")) {
    Family& family = ledger.family();
    family.observe(
        slurm::load_job_with_allocation(family.number().cluster, family.number().id, {}));
    status = ledger.report(slurm::merge_hosts, false);
  }
  if (status.nodes.empty()) {
    fail(status.error ? status.error->kind : ErrorKind::incomplete,
         fmt::format("cannot list the nodes of {}: {}", status.job.to_string(),
                     why_no_nodes(status)));
  }
  return std::move(status.nodes);
}

}  // namespace sdirect
