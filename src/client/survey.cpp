#include "client/survey.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "client/session.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "slurm/clusters.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;

Lookup::Wanted wanted(std::span<Family* const> families) {
  Lookup::Wanted numbers;
  for (const Family* family : families) {
    auto& owner = numbers[family->number().id];
    if (family->sample() != nullptr) owner = family->sample()->owner;
  }
  return numbers;
}

/// A job that another member of a federation has taken leaves only a stub behind.
bool is_elsewhere(const Lookup::Reply& reply) {
  return reply.records.empty() || reply.records.front()->status.has_flag("REVOKED");
}

/// A sibling's record, as the cluster that was asked would give it.
Record as_if_local(Record record, const Lookup::Reply& stub, const std::string& cluster) {
  JobStatus& status = record.status;
  status.job.cluster = cluster;
  // It is for the origin to requeue the job, once it has heard of the end.
  if (status.finished && !stub.records.empty() &&
      stub.records.front()->status.state <= JobState::running) {
    status.finished = false;
    status.flags.emplace_back("COMPLETING");
  }
  return record;
}

void look_at(std::span<Ledger* const> ledgers, const Survey::Policy& policy) {
  for (const auto& [cluster, group] : by_cluster(ledgers)) {
    try {
      Survey(cluster, policy).look(group);
    } catch (const Error& error) {
      for (Ledger* ledger : group) ledger->give_up(as_job_error(error));
    }
  }
}

}  // namespace

/// Gives the federation's members.
std::vector<std::string> Survey::follow_into_federation(const std::vector<Family*>& families,
                                                        Lookup::Replies& replies) {
  ++requests_;
  std::vector<std::string> members = slurm::federation_of(cluster_, limit_);
  const auto settled = [&](const Family* family) {
    return !is_elsewhere(replies[family->number().id]);
  };
  for (const std::string& member : members) {
    std::vector<Family*> asked = families;
    std::erase_if(asked, [&](const Family* family) {
      const std::vector<const Record*>& stub = replies[family->number().id].records;
      const bool ruled_out = !stub.empty() && !stub.front()->sibling.empty() &&
                             !contains(items(stub.front()->sibling, ","), member);
      return member == cluster_ || ruled_out || settled(family);
    });
    try {
      for (auto& [id, reply] : lookup_.find(member, wanted(asked))) {
        if (is_elsewhere(reply)) continue;
        for (const Record*& record : reply.records)
          record = lookup_.adopt(as_if_local(*record, replies[id], cluster_));
        replies[id] = std::move(reply);
      }
    } catch (const Unreachable& error) {
      for (Family* family : asked) family->outage = as_job_error(error);
    }
  }
  for (Family* family : families) {
    std::vector<const Record*>& records = replies[family->number().id].records;
    if (settled(family)) {
      family->outage.reset();
    } else if (!records.empty() && records.front()->status.state > JobState::running) {
      // The stub has outlived the job's record.
      records.clear();
    }
  }
  return members;
}

void Survey::take(std::span<Ledger* const> ledgers, Lookup::Replies replies) {
  const std::vector<Family*> families = families_of(ledgers);
  std::vector<Family*> elsewhere;
  for (Family* family : families) {
    family->outage.reset();
    const std::uint32_t id = family->number().id;
    if (is_federated(id) && is_elsewhere(replies[id])) elsewhere.push_back(family);
  }
  std::vector<std::string> members;
  if (!elsewhere.empty()) members = follow_into_federation(elsewhere, replies);
  for (Family* family : families) {
    const Lookup::Reply& reply = replies[family->number().id];
    if (!family->outage) family->observe(reply.records, reply.time);
  }
  recall_.complete(ledgers, members);
}

void Survey::look(std::span<Ledger* const> ledgers) {
  take(ledgers, lookup_.find(cluster_, wanted(families_of(ledgers))));
}

std::vector<Ledger> Survey::own_jobs(std::vector<Ledger*> known, const Choice& chosen) {
  Lookup::Replies replies = lookup_.find_own(cluster_);
  std::set<std::uint32_t> ids;
  for (const auto& entry : replies) ids.insert(entry.first);
  std::vector<Ledger> ledgers;
  for (const std::uint32_t id : ids) {
    if (!chosen || chosen(id, replies[id]))
      ledgers.emplace_back(JobId{.cluster = cluster_, .id = id});
  }
  for (Ledger& ledger : ledgers) known.push_back(&ledger);
  take(known, std::move(replies));
  return ledgers;
}

void look_once(std::span<Ledger> ledgers, const Survey::Policy& policy) {
  look_at(pointers_to(ledgers), policy);
}

void look_until_sure(std::span<Ledger> ledgers, const Survey::Policy& policy) {
  std::vector<Ledger*> open = pointers_to(ledgers);
  for (const auto pause : {0ms, 200ms, 800ms, 2000ms}) {
    if (open.empty()) return;
    std::this_thread::sleep_for(pause);
    look_at(open, policy);
    std::set<const Family*> doubted;
    for (const Ledger* ledger : open) {
      if (ledger->doubt() == Doubt::accounting_behind) doubted.insert(&ledger->family());
    }
    std::erase_if(open, [&](const Ledger* ledger) { return !doubted.contains(&ledger->family()); });
  }
}

}  // namespace sdirect
