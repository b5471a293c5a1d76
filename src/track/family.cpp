#include "track/family.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace sdirect {
namespace {

// A requeue renews the submit time, so only a part that has had none tells the array's age.
std::optional<std::chrono::seconds> age_of(std::span<const Record* const> records,
                                           std::chrono::sys_seconds now) {
  for (const Record* record : records) {
    const JobStatus& status = record->status;
    if (status.restarts == 0 && status.submit_time) return now - *status.submit_time;
  }
  return std::nullopt;
}

/// What explain() added holds while the reason does.
void keep_explanation(const JobStatus& before, JobStatus& fresh) {
  if (before.state != fresh.state || before.reason != fresh.reason) return;
  if (fresh.detail.empty()) fresh.detail = before.detail;
  fresh.cancelled_by = before.cancelled_by;
}

std::vector<const Record*> pointers_to(const std::vector<Record>& records) {
  std::vector<const Record*> pointers;
  pointers.reserve(records.size());
  for (const Record& record : records) pointers.push_back(&record);
  return pointers;
}

}  // namespace

/// A controller that has lost its state gives out the same numbers again.
bool Family::is_stranger(const Record& record) const {
  if (!sample_) return false;
  const JobStatus& known = sample_->status;
  const JobStatus& fresh = record.status;
  if (record.owner != sample_->owner || fresh.job.id != known.job.id) return true;
  // The members of a federation make copies of a job, each with a mark and time of its own.
  if (is_federated(number_.id)) return false;
  if (known.source == StatusSource::controller && record.mark != sample_->mark) return true;
  const bool comparable = fresh.restarts == 0 && fresh.job.component == known.job.component;
  return comparable && fresh.submit_time > known.submit_time;
}

void Family::identify(const Record& record) {
  const JobStatus& status = record.status;
  if (status.job.id != number_.id) alias_ = status.job;
  if (!first_submit_ || status.submit_time < first_submit_) first_submit_ = status.submit_time;
  if (!sample_) sample_ = record;
  if (sample_->submit_line.empty()) sample_->submit_line = record.submit_line;
}

void Family::keep(const Record& record) {
  Part& part = parts_[key_of(record.status.job)];
  const JobStatus& fresh = record.status;
  // The list is whole while the job runs, and partial while the same attempt cleans up.
  const bool same_attempt = fresh.start_time && fresh.start_time == part.status.start_time &&
                            fresh.restarts == part.status.restarts;
  std::string nodelist =
      fresh.nodelist.empty() && same_attempt ? part.status.nodelist : fresh.nodelist;
  const JobStatus before = std::exchange(part.status, fresh);
  keep_explanation(before, part.status);
  part.status.nodelist = std::move(nodelist);
  part.batch_host = record.batch_host;
  part.demand = record.demand;
  part.look = looks_;
}

void Family::add_seen(std::span<const Record* const> records) {
  std::vector<std::uint32_t> tasks;
  for (const Record* record : records) {
    if (record->status.job.task) tasks.push_back(*record->status.job.task);
    if (record->unsplit) seen_ = seen_ | *record->unsplit;
  }
  seen_ = seen_ | IndexSet(std::move(tasks));
  if (submitted_) submitted_ = *submitted_ | seen_;
}

void Family::observe(std::span<const Record* const> records, std::chrono::sys_seconds time) {
  replaced_ = replaced_ || std::ranges::any_of(
                               records, [&](const Record* record) { return is_stranger(*record); });
  ++looks_;
  stamp_ = 0;
  history_ = {};
  unsplit_ = {};
  const std::unique_ptr<Part> shared_before = std::move(shared_);
  on_controller_ = !records.empty() && !replaced_;
  if (!on_controller_) {
    // Such a reply has no time in it, so any number of tasks may have come and gone.
    between_looks_ = std::chrono::seconds::max();
    return;
  }
  for (const Record* record : records) {
    identify(*record);
    stamp_ += record->stamp;
    if (record->unsplit) {
      unsplit_ = *record->unsplit;
      shared_ = std::make_unique<Part>(Part{record->status, "", looks_, record->demand});
      if (shared_before) keep_explanation(shared_before->status, shared_->status);
    } else {
      keep(*record);
    }
  }
  add_seen(records);
  std::erase_if(parts_, [&](const auto& part) { return unsplit_.contains(part.first); });
  if (last_look_) {
    between_looks_ = std::max(between_looks_, time - *last_look_ - unchanged_for_);
  } else {
    before_first_look_ = age_of(records, time);
  }
  last_look_ = time;
  unchanged_for_ = {};
}

void Family::observe(const Snapshot& reply) { observe(pointers_to(reply.records), reply.time); }

bool Family::matches(const PastJob& job, std::optional<Backlog> backlog) const {
  if (!sample_ || !first_submit_) {
    // The backlog may hold a newer job of the same number.
    return *job.submit_times.rbegin() >=
           std::max(not_before_, backlog.value_or(Backlog{}).controller_start);
  }
  const Record& past = job.records.front();
  if (past.owner != sample_->owner || past.status.job.id != sample_->status.job.id) return false;
  // Each member of a federation stamps its copy itself, and a moment later.
  if (is_federated(number_.id)) return *job.submit_times.rbegin() >= *first_submit_;
  return job.submit_times.contains(*first_submit_);
}

void Family::keep_past(const Record& record) {
  const JobStatus& past = record.status;
  const std::uint32_t key = key_of(past.job);
  if (unsplit_.contains(key)) return;
  const auto [entry, added] = parts_.try_emplace(key, Part{past, record.batch_host, 0});
  Part& part = entry->second;
  if (added || current(part)) return;
  const bool later_attempt = past.restarts > part.status.restarts;
  // Accounting counts no requeue that was cancelled before the job was queued again, and may lose
  // an attempt in a federation.
  const bool up_to_date = past.restarts >= part.status.restarts ||
                          past.state == JobState::cancelled ||
                          (is_federated(number_.id) && past.submit_time >= part.status.submit_time);
  if (!later_attempt && (part.status.finished || !past.finished || !up_to_date)) return;
  JobStatus before = std::exchange(part.status, past);
  part.status.restarts = std::max(past.restarts, before.restarts);
  if (past.stdout_path.empty()) {
    part.status.stdout_path = std::move(before.stdout_path);
    part.status.stderr_path = std::move(before.stderr_path);
  }
  if (past.start_time != before.start_time) part.batch_host = record.batch_host;
}

void Family::recall(std::span<const PastJob> jobs, std::optional<Backlog> backlog) {
  const auto job = std::ranges::find_if(
      jobs.rbegin(), jobs.rend(), [&](const PastJob& each) { return matches(each, backlog); });
  history_ = {.asked = true, .found = job != jobs.rend(), .behind = backlog.has_value()};
  if (!history_.found) return;
  history_.whole = !backlog;
  std::vector<const Record*> recorded;
  const Record* shared = nullptr;
  for (const Record& record : job->records) {
    identify(record);
    if (record.unsplit) {
      shared = &record;
    } else {
      keep_past(*recorded.emplace_back(&record));
    }
    history_.whole = history_.whole && (on_controller_ || record.status.finished);
  }
  add_seen(recorded);
  // Whatever task is missing by now never ran, and later looks need not doubt it again.
  if (on_controller_ && history_.whole) before_first_look_ = between_looks_ = {};
  if (!on_controller_ && shared != nullptr) keep_past_unsplit(*shared);
}

/// The row may still list tasks that have since got their own. And the database cuts a long list
/// short, which shifts every index in it, so it is believed only where nothing better is known.
void Family::keep_past_unsplit(const Record& record) {
  const IndexSet listed = record.unsplit.value_or(IndexSet());
  if (!last_look_ && !submitted_) seen_ = seen_ | listed;
  if (!record.status.finished) return;
  unsplit_ = (listed & indices()) - recorded_tasks();
  shared_ = std::make_unique<Part>(Part{record.status, "", 0});
}

void Family::explain(const std::function<void(JobStatus&, const Demand*)>& add) {
  for (auto& [key, part] : parts_) add(part.status, part.demand.get());
  if (shared_) add(shared_->status, shared_->demand.get());
}

IndexSet Family::recorded_tasks() const {
  std::vector<std::uint32_t> tasks;
  tasks.reserve(parts_.size());
  for (const auto& part : parts_) tasks.push_back(part.first);
  return IndexSet(std::move(tasks));
}

IndexSet Family::surely_submitted() const { return last_look_ ? seen_ : recorded_tasks(); }

void Family::set_submitted(const IndexSet& indices) {
  submitted_ = indices | surely_submitted();
  seen_ = seen_ & *submitted_;
  unsplit_ = unsplit_ & *submitted_;
}

bool Family::knows_indices() const {
  return submitted_ || (sample_ && sample_->task_count == seen_.size());
}

bool Family::absence_means_cancelled(bool was_seen) const {
  if (history_.whole) return true;
  if (!on_controller_ || !min_job_age_) return false;
  const auto window = was_seen ? between_looks_ : before_first_look_;
  return min_job_age_->count() == 0 || (window && *window < *min_job_age_);
}

}  // namespace sdirect
