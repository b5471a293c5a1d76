#include "client/roster.hpp"

#include <algorithm>

namespace sdirect {

void Roster::begin_listing(const std::string& cluster) { stamps_[cluster].clear(); }

bool Roster::wants(const std::string& cluster, std::uint32_t id, const Lookup::Reply& reply) {
  std::uint64_t& stamp = stamps_[cluster][id];
  for (const Record* record : reply.records) stamp += record->stamp;
  // Each member of a federation may list the job.
  if (is_federated(id) && std::ranges::any_of(jobs_, [&](const auto& other) {
        return other.first != cluster && other.second.contains(id);
      }))
    return false;

  Job& job = jobs_[cluster][id];
  bool live = false;
  for (const Record* record : reply.records) {
    live = live || record->status.state <= JobState::running;
    job.last_submit =
        std::max(job.last_submit, record->status.submit_time.value_or(job.last_submit));
  }
  return !job.followed && (live || !job.position || job.last_submit > job.last_submit_followed);
}

void Roster::end_listing(const std::string& cluster) {
  const Stamps& listed = stamps_[cluster];
  std::erase_if(jobs_[cluster], [&](const auto& job) {
    return !job.second.followed && !listed.contains(job.first);
  });
}

std::size_t Roster::follow(const JobId& job) {
  Job& entry = jobs_[job.cluster][job.id];
  entry.followed = true;
  if (!entry.position) entry.position = found_++;
  return *entry.position;
}

void Roster::drop(const JobId& job) {
  Job& entry = jobs_[job.cluster][job.id];
  entry.followed = false;
  entry.last_submit_followed = entry.last_submit;
}

}  // namespace sdirect
