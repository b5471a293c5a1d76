#include "client/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <set>
#include <unordered_map>

#include "model/text.hpp"
#include "request/submitted_array.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"

namespace sdirect {
namespace {

/// A reply's records under each number that names them.
using RecordIndex = std::unordered_map<std::uint32_t, std::vector<const Record*>>;

RecordIndex index_records(const Snapshot& snapshot,
                          const std::unordered_set<std::uint32_t>& wanted) {
  RecordIndex index;
  for (const Record& record : snapshot.records) {
    const std::uint32_t family = record.status.job.id;
    const std::uint32_t own = record.status.raw_id.value_or(family);
    index[family].push_back(&record);
    if (own != family && wanted.contains(own)) index[own].push_back(&record);
  }
  return index;
}

std::unordered_set<std::uint32_t> query_ids(std::span<Ledger* const> ledgers) {
  std::unordered_set<std::uint32_t> ids;
  for (const Ledger* ledger : ledgers) ids.insert(ledger->query_id());
  return ids;
}

/// The one user whose listing has all these jobs, as far as is known.
std::optional<std::uint32_t> likely_owner(std::span<Ledger* const> ledgers) {
  std::set<std::uint32_t> owners;
  for (const Ledger* ledger : ledgers) {
    if (const auto& sample = ledger->sample()) owners.insert(sample->owner);
  }
  if (owners.size() > 1) return std::nullopt;
  return owners.empty() ? getuid() : *owners.begin();
}

/// A cluster that did not answer may have the job too, so nothing is chosen then.
Ledger choose_cluster(const JobId& job, std::span<const Ledger> candidates) {
  std::vector<std::string> names;
  std::vector<std::string> matches;
  Ledger chosen(job);
  std::optional<JobError> failure;
  for (const Ledger& candidate : candidates) {
    names.push_back(candidate.job().cluster);
    if (candidate.sample()) {
      matches.push_back(candidate.job().to_string());
      chosen = candidate;
    } else if (candidate.failure()) {
      failure = candidate.failure();
    }
  }
  if (matches.size() == 1 && !failure) return chosen;
  if (matches.size() > 1) {
    failure = {ErrorKind::ambiguous, fmt::format("it could be {}", fmt::join(matches, " or "))};
  }
  Ledger undecided(job);
  undecided.give_up(failure.value_or(JobError{
      ErrorKind::not_found, fmt::format("none of {} has such a job", fmt::join(names, ", "))}));
  return undecided;
}

void place_bare_ids(std::span<Ledger* const> bare, const std::vector<std::string>& clusters,
                    const slurm::Limit& limit) {
  std::vector<Ledger> candidates;
  for (const Ledger* ledger : bare) {
    for (const std::string& cluster : clusters) {
      JobId job = ledger->job();
      job.cluster = cluster;
      candidates.emplace_back(std::move(job));
    }
  }
  if (clusters.size() > 1) look_once(candidates, {.eager = false, .limit = limit});
  for (std::size_t at = 0; at < bare.size(); ++at) {
    const auto own = std::span(candidates).subspan(at * clusters.size(), clusters.size());
    *bare[at] =
        clusters.size() == 1 ? std::move(own.front()) : choose_cluster(bare[at]->job(), own);
  }
}

}  // namespace

void Survey::look_one_by_one(std::span<Ledger* const> ledgers) {
  std::unordered_map<std::uint32_t, Snapshot> replies;
  for (Ledger* ledger : ledgers) {
    const auto [reply, added] = replies.try_emplace(ledger->query_id());
    if (added) {
      ++requests_;
      reply->second = slurm::load_job(cluster_, ledger->query_id(), policy_.limit);
    }
    ledger->observe(reply->second);
  }
}

/// Returns the ledgers that another user's listing might still have.
std::vector<Ledger*> Survey::look_in_listing(std::span<Ledger* const> ledgers,
                                             std::optional<std::uint32_t> owner) {
  ++requests_;
  const std::unordered_set<std::uint32_t> ids = query_ids(ledgers);
  const Snapshot listing = slurm::load_jobs(cluster_, {owner, ids}, policy_.limit);
  RecordIndex index = index_records(listing, ids);
  std::vector<Ledger*> rest;
  for (Ledger* ledger : ledgers) {
    const std::vector<const Record*>& records = index[ledger->query_id()];
    if (records.empty() && owner && !ledger->sample()) {
      rest.push_back(ledger);
    } else {
      ledger->observe(records, listing.time);
    }
  }
  return rest;
}

void Survey::look(std::span<Ledger* const> ledgers) {
  std::vector<Ledger*> rest(ledgers.begin(), ledgers.end());
  const auto many = [&] {
    return rest.size() > policy_.few && query_ids(rest).size() > policy_.few;
  };
  if (many()) rest = look_in_listing(rest, likely_owner(rest));
  if (many()) rest = look_in_listing(rest, std::nullopt);
  look_one_by_one(rest);
  complete_arrays(ledgers);
}

std::vector<Ledger> Survey::own_jobs() {
  ++requests_;
  const Snapshot listing = slurm::load_jobs(cluster_, {.owner = getuid()}, policy_.limit);
  const RecordIndex index = index_records(listing, {});
  std::set<std::uint32_t> ids;
  for (const auto& entry : index) ids.insert(entry.first);

  std::vector<Ledger> ledgers;
  std::vector<Ledger*> all;
  ledgers.reserve(ids.size());
  for (const std::uint32_t id : ids) {
    all.push_back(&ledgers.emplace_back(JobId{.cluster = cluster_, .id = id}));
    all.back()->observe(index.at(id), listing.time);
  }
  complete_arrays(all);
  return ledgers;
}

void Survey::recover_indices(Ledger& ledger, const std::string& submit_line,
                             const JobError& why_no_line) {
  const std::string command = ledger.sample() ? ledger.sample()->command : "";
  std::optional<IndexSet> indices = array_in_submit_line(submit_line, command, ledger.seen());
  if (!indices) {
    try {
      ++requests_;
      indices = array_in_script(slurm::load_script(cluster_, ledger.job().id, policy_.limit),
                                ledger.seen());
    } catch (const Unreachable&) {
      throw;
    } catch (const Error&) {
      indices.reset();
    }
    // Without the command line, a flag may have asked for just the tasks that were seen.
    if (submit_line.empty() && indices != ledger.seen()) indices.reset();
  }
  if (indices) {
    ledger.set_submitted(std::move(*indices));
    return;
  }
  const JobError why =
      submit_line.empty()
          ? why_no_line
          : JobError{ErrorKind::incomplete, "neither its command line nor its script has them"};
  ledger.set_indices_unknown(
      {why.kind, "cannot tell whether a task is missing, as the submitted indices are not known: " +
                     why.message},
      submit_line.empty() && why.kind != ErrorKind::no_accounting);
}

void Survey::complete_arrays(std::span<Ledger* const> ledgers) {
  std::vector<Ledger*> lacking;
  std::vector<Record> samples;
  for (Ledger* ledger : ledgers) {
    const auto& sample = ledger->sample();
    if (!sample || !ledger->lacks_indices() || (!policy_.eager && ledger->has_live_parts()))
      continue;
    if (sample->submit_line.empty()) {
      lacking.push_back(ledger);
      samples.push_back(*sample);
    } else {
      recover_indices(*ledger, sample->submit_line, {});
    }
  }
  std::vector<std::string> lines(lacking.size());
  JobError why_no_line{ErrorKind::incomplete, "accounting does not show the job's command line"};
  try {
    if (!lacking.empty())
      lines = slurm::load_submit_lines(cluster_, std::move(samples), policy_.limit);
  } catch (const Error& error) {
    why_no_line = as_job_error(error);
  }
  for (std::size_t at = 0; at < lacking.size(); ++at)
    recover_indices(*lacking[at], lines[at], why_no_line);

  for (Ledger* ledger : ledgers) {
    if (ledger->lacks_min_job_age()) {
      ledger->set_min_job_age(slurm::cluster_facts(cluster_, policy_.limit).min_job_age);
    }
  }
}

std::vector<Ledger> open_ledgers(Session& session, std::span<const JobId> jobs,
                                 const slurm::Limit& limit) {
  std::vector<Ledger> ledgers;
  std::vector<Ledger*> bare;
  ledgers.reserve(jobs.size());
  for (JobId job : jobs) {
    job.cluster = to_lower(job.cluster);
    Ledger& ledger = ledgers.emplace_back(std::move(job));
    if (ledger.job().cluster.empty()) bare.push_back(&ledger);
  }
  try {
    if (!bare.empty()) place_bare_ids(bare, session.default_clusters(limit), limit);
  } catch (const Error& error) {
    for (Ledger* ledger : bare) ledger->give_up(as_job_error(error));
  }
  return ledgers;
}

void look_once(std::span<Ledger> ledgers, const Survey::Policy& policy) {
  std::map<std::string, std::vector<Ledger*>> by_cluster;
  for (Ledger& ledger : ledgers) {
    if (!ledger.failure()) by_cluster[ledger.job().cluster].push_back(&ledger);
  }
  for (const auto& [cluster, group] : by_cluster) {
    try {
      Survey(cluster, policy).look(group);
    } catch (const Error& error) {
      for (Ledger* ledger : group) ledger->give_up(as_job_error(error));
    }
  }
}

}  // namespace sdirect
