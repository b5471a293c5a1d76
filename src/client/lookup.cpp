#include "client/lookup.hpp"

#include <unistd.h>

#include <set>

#include "cache/packing.hpp"
#include "slurm/query.hpp"

namespace sdirect {
namespace {

/// The one user whose listing has all these jobs, as far as is known.
std::optional<std::uint32_t> likely_owner(const Lookup::Wanted& wanted) {
  std::set<std::uint32_t> owners;
  for (const auto& [id, owner] : wanted) {
    if (owner) owners.insert(*owner);
  }
  if (owners.size() > 1) return std::nullopt;
  return owners.empty() ? getuid() : *owners.begin();
}

void add(Lookup::Reply& reply, const Record& record, const Snapshot& snapshot) {
  reply.records.push_back(&record);
  reply.time = snapshot.time;
}

}  // namespace

/// Leaves in `wanted` the jobs that another user's listing might still have.
void Lookup::list(const std::string& cluster, std::optional<std::uint32_t> owner, Wanted& wanted,
                  Replies& replies) {
  slurm::JobFilter filter{.owner = owner};
  for (const auto& entry : wanted) filter.ids.insert(entry.first);
  ++requests_;
  const Snapshot& listing =
      snapshots_.emplace_back(slurm::load_jobs(cluster, std::move(filter), limit_));
  for (const Record& record : listing.records) {
    const std::uint32_t family = record.status.job.id;
    const std::uint32_t own = record.status.raw_id.value_or(family);
    if (wanted.contains(family)) add(replies[family], record, listing);
    if (own != family && wanted.contains(own)) add(replies[own], record, listing);
  }
  std::erase_if(wanted, [&](const auto& entry) {
    return !owner || entry.second || replies.contains(entry.first);
  });
}

bool Lookup::take_shared(const cache::Listing& listing, std::uint32_t id, Replies& replies) {
  try {
    const Snapshot& job = snapshots_.emplace_back(listing.job(id));
    for (const Record& record : job.records) add(replies[id], record, job);
    return !job.records.empty();
  } catch (const cache::Damaged&) {
    return false;
  }
}

std::optional<Lookup::Replies> Lookup::take_all_shared(const cache::Listing& listing) {
  Replies replies;
  try {
    for (const std::uint32_t id : listing.ids()) {
      if (!take_shared(listing, id, replies)) return std::nullopt;
    }
  } catch (const cache::Damaged&) {
    return std::nullopt;
  }
  return replies;
}

Lookup::Replies Lookup::find(const std::string& cluster, Wanted wanted) {
  Replies replies;
  if (const cache::Listing* listing =
          shared_ != nullptr && !wanted.empty() ? shared_->of(cluster) : nullptr)
    std::erase_if(wanted,
                  [&](const auto& job) { return take_shared(*listing, job.first, replies); });
  if (wanted.size() > few_) list(cluster, likely_owner(wanted), wanted, replies);
  if (wanted.size() > few_) list(cluster, std::nullopt, wanted, replies);
  for (const auto& [id, owner] : wanted) {
    ++requests_;
    const Snapshot& reply = snapshots_.emplace_back(slurm::load_job(cluster, id, limit_));
    for (const Record& record : reply.records) add(replies[id], record, reply);
  }
  return replies;
}

Lookup::Replies Lookup::find_own(const std::string& cluster) {
  if (const cache::Listing* listing = shared_ != nullptr ? shared_->of(cluster) : nullptr) {
    if (std::optional<Replies> replies = take_all_shared(*listing)) return std::move(*replies);
  }
  ++requests_;
  const Snapshot& listing =
      snapshots_.emplace_back(slurm::load_jobs(cluster, {.owner = getuid()}, limit_));
  Replies replies;
  for (const Record& record : listing.records) add(replies[record.status.job.id], record, listing);
  return replies;
}

std::size_t Lookup::records() const {
  std::size_t count = 0;
  for (const Snapshot& snapshot : snapshots_) count += snapshot.size;
  return count;
}

const Record* Lookup::adopt(Record record) {
  return &snapshots_.emplace_back().records.emplace_back(std::move(record));
}

}  // namespace sdirect
