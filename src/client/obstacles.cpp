#include "client/obstacles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "slurm/query.hpp"
#include "track/chains.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;

// Each job of another user's in a chain costs a request.
constexpr std::size_t most_requests = 6;

bool waits_for_others(const JobStatus& status) {
  return status.state == JobState::pending && status.reason == "Dependency";
}

}  // namespace

std::size_t Obstacles::follow_chains(const std::string& cluster, std::span<Ledger* const> ledgers,
                                     const slurm::Limit& limit) {
  Chains& chains = chains_[cluster];
  const auto now = Clock::now();
  if (now < chains.next_check) return 0;
  const auto waiting = std::ranges::find_if(ledgers, [](const Ledger* ledger) {
    return !ledger->current_tasks(waits_for_others).empty();
  });
  if (waiting == ledgers.end()) return 0;
  chains.next_check = now + std::clamp<Clock::duration>((now - started_) / 2, 2s, 2min);

  std::vector<Record> records =
      slurm::load_jobs(cluster, {.owner = (*waiting)->family().sample()->owner}, limit).records;
  std::set<std::uint32_t> asked;
  while (asked.size() + 1 < most_requests) {
    const std::vector<std::uint32_t> unlisted = unlisted_dependencies(records);
    const auto next =
        std::ranges::find_if(unlisted, [&](std::uint32_t id) { return !asked.contains(id); });
    if (next == unlisted.end()) break;
    asked.insert(*next);
    std::ranges::move(slurm::load_job(cluster, *next, limit).records, std::back_inserter(records));
  }
  chains.blocked = blocked_jobs(records);
  return asked.size() + 1;
}

void Obstacles::mark_if_blocked(JobStatus& status) const {
  if (status.state != JobState::pending) return;
  if (status.reason == failed_dependency) {
    status.error = {
        ErrorKind::blocked,
        "it will never start, as a dependency of it has failed (DependencyNeverSatisfied)"};
  } else if (const auto chains = chains_.find(status.job.cluster); chains != chains_.end()) {
    const auto root = chains->second.blocked.find(status.job.id);
    if (root == chains->second.blocked.end()) return;
    status.error = {ErrorKind::blocked,
                    fmt::format("it will never start, as it waits for {}:{}, a dependency of which "
                                "has failed (DependencyNeverSatisfied)",
                                status.job.cluster, root->second)};
  }
}

void Obstacles::mention_outage(const JobStatus& status, Doubt doubt) {
  const bool down = doubt == Doubt::accounting_down || doubt == Doubt::outage;
  if (down && status.error && mentioned_.emplace(to_string(status.error->kind)).second) {
    session_->notify(
        fmt::format("{}: {}; still waiting", status.job.to_string(), status.error->message));
  }
}

void Obstacles::mention_reason(const Ledger& ledger) {
  if (!warns_) return;
  const JobStatus status = ledger.brief();
  if (status.state == JobState::pending && needs_attention(status.reason) &&
      mentioned_.insert(status.reason).second) {
    session_->notify(fmt::format("{}: {} ({}); still waiting", status.job.to_string(),
                                 status.explanation(), status.reason));
  }
}

}  // namespace sdirect
