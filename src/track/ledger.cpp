#include "track/ledger.hpp"

#include <algorithm>

namespace sdirect {
namespace {

std::uint32_t key_of(const JobId& job) { return job.task.value_or(job.component.value_or(0)); }

// A requeue renews the submit time, so only a part that has had none tells the array's age.
std::optional<std::chrono::seconds> age_of(std::span<const Record* const> records,
                                           std::chrono::sys_seconds now) {
  for (const Record* record : records) {
    const JobStatus& status = record->status;
    if (status.restarts == 0 && status.submit_time) return now - *status.submit_time;
  }
  return std::nullopt;
}

}  // namespace

void Ledger::identify(const Record& record) {
  const JobId& found = record.status.job;
  const bool whole = !job_.task && job_.tasks.empty() && !job_.component;
  // A task's or component's own number names just that part.
  if (found.id != job_.id && whole) job_ = found;
  if (found.id == job_.id && (!sample_ || (sample_->unsplit && !record.unsplit))) sample_ = record;
}

bool Ledger::asks_for(std::uint32_t key) const {
  if (!job_.tasks.empty()) return job_.tasks.contains(key);
  return (!job_.task && !job_.component) || key == key_of(job_);
}

void Ledger::keep(const Record& record) {
  const std::uint32_t key = key_of(record.status.job);
  if (!asks_for(key)) return;
  Part& part = parts_[key];
  const JobStatus& fresh = record.status;
  // The list is whole while the job runs, and partial while the same attempt cleans up.
  const bool same_attempt = fresh.start_time && fresh.start_time == part.status.start_time &&
                            fresh.restarts == part.status.restarts;
  std::string nodelist =
      fresh.nodelist.empty() && same_attempt ? part.status.nodelist : fresh.nodelist;
  part.status = fresh;
  part.status.nodelist = std::move(nodelist);
  part.batch_host = record.batch_host;
  part.look = looks_;
}

void Ledger::observe(std::span<const Record* const> records, std::chrono::sys_seconds time) {
  ++looks_;
  unsplit_.reset();
  std::vector<std::uint32_t> tasks;
  for (const Record* record : records) {
    identify(*record);
    if (record->status.job.id != job_.id) continue;
    if (record->unsplit) {
      unsplit_ = *record;
      continue;
    }
    if (record->status.job.task) tasks.push_back(*record->status.job.task);
    keep(*record);
  }
  seen_ = seen_ | IndexSet(std::move(tasks));
  if (unsplit_ && unsplit_->unsplit) {
    seen_ = seen_ | *unsplit_->unsplit;
    std::erase_if(parts_,
                  [&](const auto& part) { return unsplit_->unsplit->contains(part.first); });
  }

  if (records.empty()) {
    // Such a reply has no time in it, so any number of tasks may have come and gone.
    between_looks_ = std::chrono::seconds::max();
    return;
  }
  if (last_look_) {
    between_looks_ = std::max(between_looks_, time - *last_look_);
  } else {
    before_first_look_ = age_of(records, time);
  }
  last_look_ = time;
}

void Ledger::observe(const Snapshot& reply) {
  std::vector<const Record*> records;
  records.reserve(reply.records.size());
  for (const Record& record : reply.records) records.push_back(&record);
  observe(records, reply.time);
}

bool Ledger::knows_indices() const {
  return submitted_ || (sample_ && sample_->task_count == seen_.size());
}

IndexSet Ledger::asked_tasks() const {
  if (job_.task) return IndexSet({*job_.task});
  if (!job_.tasks.empty()) return job_.tasks;
  return submitted_ ? *submitted_ | seen_ : seen_;
}

IndexSet Ledger::missing_tasks() const {
  std::vector<std::uint32_t> recorded;
  recorded.reserve(parts_.size());
  for (const auto& part : parts_) recorded.push_back(part.first);
  const IndexSet rest = asked_tasks() - IndexSet(std::move(recorded));
  return unsplit_ && unsplit_->unsplit ? rest - *unsplit_->unsplit : rest;
}

bool Ledger::lacks_indices() const {
  if (!is_array() || job_.component || knows_indices()) return false;
  return (!job_.task && job_.tasks.empty()) || !(asked_tasks() - seen_).empty();
}

void Ledger::set_indices_unknown(JobError why, bool passing) {
  why_no_indices_ = std::move(why);
  passing_ = passing;
}

bool Ledger::lacks_min_job_age() const {
  if (!is_array() || min_job_age_) return false;
  return !missing_tasks().empty() || (lacks_indices() && sample_ && sample_->task_count);
}

IndexSet Ledger::live_tasks() const {
  std::vector<std::uint32_t> live;
  for (const auto& [key, part] : parts_) {
    if (part.look == looks_ && part.status.state <= JobState::running) live.push_back(key);
  }
  IndexSet tasks(std::move(live));
  if (!unsplit_ || !unsplit_->unsplit || unsplit_->status.finished) return tasks;
  return tasks | (asked_tasks() & *unsplit_->unsplit);
}

bool Ledger::has_live_parts() const {
  return !live_tasks().empty() || std::ranges::any_of(parts_, [&](const auto& part) {
    return part.second.look == looks_ && !part.second.status.finished;
  });
}

}  // namespace sdirect
