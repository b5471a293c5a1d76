#include "client/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "client/survey.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace sdirect {
namespace {

/// Gives all references to one job the same family.
class Opener {
 public:
  Ledger open(JobId job, std::string_view cluster) {
    job.cluster = to_lower(cluster);
    auto& family = families_[{job.id, job.cluster}];
    if (!family) family = std::make_shared<Family>(job.cluster, job.id);
    return {std::move(job), family};
  }

 private:
  std::map<std::pair<std::uint32_t, std::string>, std::shared_ptr<Family>> families_;
};

/// The clusters that have a job of the number. Sooner or later each has had one, so where a
/// controller has it, only the caller's own past jobs compete with that.
std::vector<const Ledger*> matches_among(std::span<const Ledger> candidates) {
  const bool live = std::ranges::any_of(
      candidates, [](const Ledger& each) { return each.family().on_controller(); });
  std::vector<const Ledger*> matches;
  for (const Ledger& candidate : candidates) {
    const Record* sample = candidate.family().sample();
    if (sample != nullptr &&
        (!live || candidate.family().on_controller() || sample->owner == getuid()))
      matches.push_back(&candidate);
  }
  // Every member of a federation answers for its jobs.
  if (!matches.empty() && is_federated(matches.front()->job().id)) matches.resize(1);
  return matches;
}

/// A cluster that did not answer may have the job too, so nothing is chosen then.
Ledger choose_cluster(const JobId& job, std::span<const Ledger> candidates) {
  std::vector<std::string> names;
  std::optional<JobError> failure;
  for (const Ledger& candidate : candidates) {
    names.push_back(candidate.job().cluster);
    if (candidate.failure()) failure = candidate.failure();
    if (candidate.family().sample() == nullptr && candidate.family().history().failure)
      failure = candidate.family().history().failure;
  }
  const std::vector<const Ledger*> matches = matches_among(candidates);
  if (matches.size() == 1 && !failure) return *matches.front();
  if (matches.size() > 1) {
    names.clear();
    for (const Ledger* match : matches) names.push_back(match->job().to_string());
    failure = {ErrorKind::ambiguous, fmt::format("it could be {}", fmt::join(names, " or "))};
  }
  Ledger undecided(job);
  undecided.give_up(failure.value_or(JobError{
      ErrorKind::not_found, fmt::format("none of {} has such a job", fmt::join(names, ", "))}));
  return undecided;
}

void place_bare_ids(std::span<Ledger* const> bare, const std::vector<std::string>& clusters,
                    Opener& opener, const slurm::Limit& limit) {
  std::vector<Ledger> candidates;
  for (const Ledger* ledger : bare) {
    for (const std::string& cluster : clusters)
      candidates.push_back(opener.open(ledger->job(), cluster));
  }
  look_once(candidates, {.recall = {.live = false}, .limit = limit});
  for (std::size_t at = 0; at < bare.size(); ++at) {
    *bare[at] = choose_cluster(
        bare[at]->job(), std::span(candidates).subspan(at * clusters.size(), clusters.size()));
  }
}

}  // namespace

std::vector<Ledger> open_ledgers(Session& session, std::span<const JobId> jobs,
                                 const slurm::Limit& limit) {
  std::vector<std::string> clusters;
  std::optional<JobError> failure;
  try {
    if (std::ranges::any_of(jobs, [](const JobId& job) { return job.cluster.empty(); }))
      clusters = session.default_clusters(limit);
  } catch (const Error& error) {
    failure = as_job_error(error);
  }
  Opener opener;
  std::vector<Ledger> ledgers;
  std::vector<Ledger*> bare;
  ledgers.reserve(jobs.size());
  for (const JobId& job : jobs) {
    Ledger& ledger = ledgers.emplace_back(opener.open(
        job, job.cluster.empty() && clusters.size() == 1 ? clusters.front() : job.cluster));
    if (!ledger.job().cluster.empty()) continue;
    if (failure) {
      ledger.give_up(*failure);
    } else {
      bare.push_back(&ledger);
    }
  }
  place_bare_ids(bare, clusters, opener, limit);
  return ledgers;
}

std::vector<Ledger> open_ledgers(std::span<const JobId> jobs) {
  Opener opener;
  std::vector<Ledger> ledgers;
  ledgers.reserve(jobs.size());
  for (const JobId& job : jobs) ledgers.push_back(opener.open(job, job.cluster));
  return ledgers;
}

}  // namespace sdirect
