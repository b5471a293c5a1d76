#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/record.hpp"

namespace sdirect {

/// All that has been seen under one job number: a job, or the parts of an array or a heterogeneous
/// job. The controller forgets tasks one by one, and keeps no record of one that was cancelled
/// while it waited, so a single reply is not enough.
class Family {
 public:
  struct Part {
    JobStatus status;
    std::string batch_host;
    /// The controller's last reply that had it; 0 if it came from accounting.
    std::size_t look = 0;
    std::shared_ptr<const Demand> demand{};
  };

  /// What accounting said after the last look.
  struct History {
    bool asked = false;
    bool found = false;
    /// The controller had records that it had not yet passed on.
    bool behind = false;
    /// A task that has no row never ran.
    bool whole = false;
    std::optional<JobError> failure{};
  };

  Family(std::string cluster, std::uint32_t id)
      : number_{.cluster = std::move(cluster), .id = id} {}

  /// The number to ask about.
  [[nodiscard]] const JobId& number() const { return number_; }
  /// Set if the number is a task's or a component's own.
  [[nodiscard]] const std::optional<JobId>& alias() const { return alias_; }

  /// Takes every record that one reply has for the number; none if the controller has none.
  void observe(std::span<const Record* const> records, std::chrono::sys_seconds time);
  void observe(const Snapshot& reply);

  /// The sum of the last reply's stamps.
  [[nodiscard]] std::uint64_t stamp() const { return stamp_; }
  /// So long after the last reply, the stamp was still the same.
  void unchanged_for(std::chrono::seconds time) { unchanged_for_ = time; }

  /// Takes the jobs that accounting has under the number, oldest first.
  void recall(std::span<const PastJob> jobs, std::optional<Backlog> backlog = {});
  void recall_failed(JobError why) { history_ = {.asked = true, .failure = std::move(why)}; }
  [[nodiscard]] const History& history() const { return history_; }

  /// Lets the caller fill in each status's `detail` and `cancelled_by`.
  void explain(const std::function<void(JobStatus&, const Demand*)>& add);

  /// An older job is not this one.
  void submitted_after(std::chrono::sys_seconds time) { not_before_ = time; }

  /// One of the records; null until there has been one.
  [[nodiscard]] const Record* sample() const { return sample_ ? &*sample_ : nullptr; }
  [[nodiscard]] bool is_array() const { return sample_ && sample_->in_array(); }
  [[nodiscard]] bool on_controller() const { return on_controller_; }

  /// By task index or component number; 0 for a plain job.
  [[nodiscard]] const std::map<std::uint32_t, Part>& parts() const { return parts_; }
  /// The controller had it at the last look.
  [[nodiscard]] bool current(const Part& part) const { return part.look == looks_; }
  /// It was last seen unfinished and is now gone, so nobody saw its outcome.
  [[nodiscard]] bool lost(const Part& part) const {
    return !current(part) && !part.status.finished;
  }

  /// The tasks that share a record, and that record's status; null if there is none.
  [[nodiscard]] const IndexSet& unsplit() const { return unsplit_; }
  [[nodiscard]] const JobStatus* unsplit_status() const {
    return shared_ ? &shared_->status : nullptr;
  }

  [[nodiscard]] const IndexSet& seen() const { return seen_; }
  /// The indices that were seen, or are known to have been submitted.
  [[nodiscard]] const IndexSet& indices() const { return submitted_ ? *submitted_ : seen_; }
  [[nodiscard]] bool knows_indices() const;
  /// The indices that were seen, without those that accounting may have garbled.
  [[nodiscard]] IndexSet surely_submitted() const;
  void set_submitted(const IndexSet& indices);

  [[nodiscard]] bool knows_min_job_age() const { return min_job_age_.has_value(); }
  void set_min_job_age(std::chrono::seconds age) { min_job_age_ = age; }
  /// Whether a task without a record was cancelled while it waited, and cannot have been purged.
  [[nodiscard]] bool absence_means_cancelled(bool was_seen) const;

  /// Set while the member of a federation that may have the job does not answer.
  std::optional<JobError> outage;
  /// Why the submitted indices could not be found out.
  JobError why_no_indices{ErrorKind::incomplete, "the array's submitted indices are not known"};
  /// Every source of the indices has been tried.
  bool indices_sought = false;

 private:
  [[nodiscard]] bool is_stranger(const Record& record) const;
  [[nodiscard]] bool matches(const PastJob& job, std::optional<Backlog> backlog) const;
  void identify(const Record& record);
  void keep(const Record& record);
  void keep_past(const Record& record);
  void keep_past_unsplit(const Record& record);
  [[nodiscard]] IndexSet recorded_tasks() const;
  void add_seen(std::span<const Record* const> records);

  JobId number_;
  std::optional<JobId> alias_;
  std::optional<Record> sample_;
  std::optional<std::chrono::sys_seconds> first_submit_;
  std::chrono::sys_seconds not_before_{};
  std::size_t looks_ = 1;
  std::uint64_t stamp_ = 0;
  bool on_controller_ = false;
  /// Another job has the number now.
  bool replaced_ = false;
  History history_;

  std::map<std::uint32_t, Part> parts_;
  IndexSet unsplit_;
  std::unique_ptr<Part> shared_;
  IndexSet seen_;
  std::optional<IndexSet> submitted_;

  // The longest times in which a task could have run and been purged unseen.
  std::optional<std::chrono::seconds> before_first_look_;
  std::chrono::seconds between_looks_{};
  std::chrono::seconds unchanged_for_{};
  std::optional<std::chrono::sys_seconds> last_look_;
  std::optional<std::chrono::seconds> min_job_age_;
};

/// A part's place in Family::parts.
inline std::uint32_t key_of(const JobId& job) {
  return job.task.value_or(job.component.value_or(0));
}

}  // namespace sdirect
