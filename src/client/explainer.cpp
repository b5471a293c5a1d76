#include "client/explainer.hpp"

#include <unordered_set>

#include "history/sacct.hpp"
#include "model/text.hpp"
#include "slurm/site.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 2s;
constexpr auto limits_hold_for = 30s;
// Past these, asking would take longer than the rest of the answer.
constexpr std::size_t most_cancelled_parts = 100;
constexpr std::size_t most_users = 4;

bool lacks_canceller(const JobStatus& status) {
  return status.state == JobState::cancelled && status.finished &&
         status.source == StatusSource::controller && status.cancelled_by.empty();
}

std::string canceller_in(const std::vector<PastJob>& jobs, const JobStatus& status) {
  for (const PastJob& job : jobs) {
    for (const Record& record : job.records) {
      if (record.status.job == status.job && record.status.submit_time == status.submit_time)
        return record.status.cancelled_by;
    }
  }
  return {};
}

void add_cancellers(const std::string& cluster, const std::vector<Family*>& families,
                    const slurm::Limit& limit) {
  std::unordered_set<std::uint32_t> ids;
  std::size_t parts = 0;
  for (Family* family : families) {
    family->explain([&](const JobStatus& status, const Demand*) {
      if (lacks_canceller(status) && ids.insert(family->number().id).second)
        parts += std::max<std::size_t>(family->parts().size(), 1);
    });
  }
  if (ids.empty() || parts > most_cancelled_parts || !slurm::site().has_accounting) return;
  history::PastJobs past = history::load_jobs(cluster, ids, {}, limit);
  for (Family* family : families) {
    family->explain([&](JobStatus& status, const Demand*) {
      if (lacks_canceller(status))
        status.cancelled_by = canceller_in(past[family->number().id], status);
    });
  }
}

}  // namespace

std::vector<const Allowances*> Explainer::Book::of_partitions(const JobStatus& status,
                                                              const Demand& demand, Holder holder,
                                                              const slurm::Limit& limit) {
  // Each is set first, so that a request that fails is not made again.
  if (!partitions_) {
    ++requests;
    partitions_.emplace();
    partitions_ = slurm::load_partition_limits(cluster_, limit);
  }
  if (holder == Holder::qos && !qos_) {
    ++requests;
    qos_.emplace();
    qos_ = slurm::load_qos_limits(cluster_, limit);
  }
  std::vector<const Allowances*> found;
  const auto add_qos = [&](std::string_view name) {
    if (holder == Holder::qos && qos_) found.push_back(&(*qos_)[std::string(name)]);
  };
  for (const std::string_view name : items(status.partition, ",")) {
    const slurm::PartitionLimits& partition = (*partitions_)[std::string(name)];
    if (holder == Holder::partition) found.push_back(&partition.allowances);
    add_qos(partition.qos);
  }
  std::ranges::for_each(items(demand.qos, ","), add_qos);
  return found;
}

std::vector<const Allowances*> Explainer::Book::of_associations(const JobStatus& status,
                                                                const Demand& demand,
                                                                const slurm::Limit& limit) {
  if (!associations_.contains(status.user) && associations_.size() == most_users) return {};
  const auto [entry, added] = associations_.try_emplace(status.user);
  auto& all = entry->second;
  if (added) {
    ++requests;
    all = slurm::load_association_limits(cluster_, status.user, limit);
  }
  std::vector<const Allowances*> found;
  for (auto next = all.find(demand.association); next != all.end() && found.size() < all.size();
       next = all.find(next->second.parent))
    found.push_back(&next->second.allowances);
  return found;
}

std::string Explainer::Book::broken_limit(const JobStatus& status, const Demand& demand,
                                          const slurm::Limit& limit) {
  const std::optional<LimitKind> kind = limit_in_reason(status.reason);
  if (!kind) return {};
  for (const Allowances* allowances : kind->holder == Holder::association
                                          ? of_associations(status, demand, limit)
                                          : of_partitions(status, demand, kind->holder, limit)) {
    std::string words = sdirect::broken_limit(*kind, demand, *allowances);
    if (!words.empty()) return words;
  }
  return {};
}

std::size_t Explainer::explain(const std::string& cluster, std::span<Ledger* const> ledgers,
                               slurm::Limit limit) {
  const auto now = Clock::now();
  limit.deadline = std::min(limit.deadline.value_or(now + patience), now + patience);
  std::erase_if(books_,
                [&](const auto& book) { return book.second.opened() + limits_hold_for < now; });
  Book& book = books_.try_emplace(cluster, cluster, now).first->second;
  const std::vector<Family*> families = families_of(ledgers);
  try {
    for (Family* family : families) {
      family->explain([&](JobStatus& status, const Demand* demand) {
        if (demand == nullptr || status.state != JobState::pending) return;
        std::string words = book.broken_limit(status, *demand, limit);
        if (!words.empty()) status.detail = std::move(words);
      });
    }
    add_cancellers(cluster, families, limit);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the statuses are right without it
  } catch (const slurm::Abandoned&) {  // NOLINT(bugprone-empty-catch)
  }
  return std::exchange(book.requests, 0);
}

void explain(std::span<Ledger> ledgers) {
  Explainer explainer;
  for (const auto& [cluster, group] : by_cluster(pointers_to(ledgers)))
    explainer.explain(cluster, group);
}

}  // namespace sdirect
