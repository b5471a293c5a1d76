#include "track/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace sdirect {

const JobId& Ledger::job() const {
  const std::optional<JobId>& alias = family_->alias();
  return alias && job_.whole() ? *alias : job_;
}

std::optional<std::string> Ledger::mismatch() const {
  const Record* sample = family_->sample();
  if (sample == nullptr || job_.whole()) return std::nullopt;
  const bool own_number = !family_->alias();
  if (job_.component) {
    if (own_number && sample->status.job.component && family_->parts().contains(*job_.component))
      return std::nullopt;
    return fmt::format("job {} has no component {}", job_.id, *job_.component);
  }
  if (own_number && sample->in_array()) return std::nullopt;
  return fmt::format("job {} is not an array", job_.id);
}

void Ledger::each_part(const std::function<void(const Family::Part&)>& visit) const {
  const auto& parts = family_->parts();
  if (job_.whole()) {
    for (const auto& entry : parts) visit(entry.second);
  } else if (!mismatch()) {
    for (const std::uint32_t key : job_.tasks.empty() ? IndexSet({key_of(job_)}) : job_.tasks) {
      if (const auto found = parts.find(key); found != parts.end()) visit(found->second);
    }
  }
}

IndexSet Ledger::asked_tasks() const {
  const JobId& asked = job();
  if (!family_->is_array() || mismatch()) return {};
  if (asked.task) return IndexSet({*asked.task});
  return asked.tasks.empty() ? family_->indices() : asked.tasks;
}

IndexSet Ledger::missing_tasks() const {
  std::vector<std::uint32_t> missing;
  for (const std::uint32_t task : asked_tasks() - family_->unsplit()) {
    if (!family_->parts().contains(task)) missing.push_back(task);
  }
  return IndexSet(std::move(missing)) & family_->indices();
}

bool Ledger::lacks_indices() const {
  if (!family_->is_array() || family_->knows_indices()) return false;
  return job().whole() || !(asked_tasks() - family_->seen()).empty();
}

bool Ledger::lacks_history() const {
  if (family_->sample() == nullptr) return true;
  bool lost = false;
  each_part([&](const Family::Part& part) { lost = lost || family_->lost(part); });
  const IndexSet missing = missing_tasks();
  const std::size_t seen = (missing & family_->seen()).size();
  return lost || (seen > 0 && !family_->absence_means_cancelled(true)) ||
         ((missing.size() > seen || lacks_indices()) && !family_->absence_means_cancelled(false));
}

Doubt Ledger::doubt() const {
  if (family_->outage) return Doubt::outage;
  const Family::History& history = family_->history();
  if (failure_ || !history.asked || has_live_parts()) return Doubt::none;
  const bool wanting = lacks_history() || lacks_indices();
  if (history.failure) {
    return wanting && history.failure->kind == ErrorKind::accounting_down ? Doubt::accounting_down
                                                                          : Doubt::none;
  }
  const bool stale =
      family_->sample() != nullptr && (lacks_history() || (wanting && !history.found));
  return history.behind || stale ? Doubt::accounting_behind : Doubt::none;
}

IndexSet Ledger::current_tasks(const std::function<bool(const JobStatus&)>& passes) const {
  std::vector<std::uint32_t> recorded;
  each_part([&](const Family::Part& part) {
    if (family_->current(part) && passes(part.status)) recorded.push_back(key_of(part.status.job));
  });
  IndexSet tasks(std::move(recorded));
  const JobStatus* rest = family_->unsplit_status();
  if (!family_->on_controller() || rest == nullptr || !passes(*rest)) return tasks;
  return tasks | (asked_tasks() & family_->unsplit());
}

bool Ledger::has_live_parts() const {
  return !current_tasks([](const JobStatus& status) { return !status.finished; }).empty();
}

std::vector<Ledger*> pointers_to(std::span<Ledger> ledgers) {
  std::vector<Ledger*> pointers;
  pointers.reserve(ledgers.size());
  for (Ledger& ledger : ledgers) pointers.push_back(&ledger);
  return pointers;
}

std::map<std::string, std::vector<Ledger*>> by_cluster(std::span<Ledger* const> ledgers) {
  std::map<std::string, std::vector<Ledger*>> groups;
  for (Ledger* ledger : ledgers) {
    if (!ledger->failure()) groups[ledger->job().cluster].push_back(ledger);
  }
  return groups;
}

std::vector<Family*> families_of(std::span<Ledger* const> ledgers) {
  std::vector<Family*> families;
  families.reserve(ledgers.size());
  for (const Ledger* ledger : ledgers) families.push_back(&ledger->family());
  std::ranges::sort(families);
  families.erase(std::ranges::unique(families).begin(), families.end());
  return families;
}

}  // namespace sdirect
