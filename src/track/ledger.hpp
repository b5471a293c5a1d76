#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "model/record.hpp"
#include "model/summary.hpp"

namespace sdirect {

/// All that has been seen of one job. The controller forgets an array's tasks one by one, and
/// keeps no record of one that was cancelled while it waited, so a single reply is not enough.
class Ledger {
 public:
  using MergeHosts = Hosts (*)(std::span<const std::string>);

  /// The job's cluster must be set.
  explicit Ledger(JobId job) : job_(std::move(job)), query_id_(job_.id) {}

  [[nodiscard]] const JobId& job() const { return job_; }
  /// The number to ask the controller about.
  [[nodiscard]] std::uint32_t query_id() const { return query_id_; }
  /// One of the job's records, once there has been one.
  [[nodiscard]] const std::optional<Record>& sample() const { return sample_; }
  [[nodiscard]] bool is_array() const { return sample_ && sample_->in_array(); }

  /// Takes every record that one reply has for query_id(); none if the controller has none.
  void observe(std::span<const Record* const> records, std::chrono::sys_seconds time);
  void observe(const Snapshot& reply);

  /// Records that there will be no answer.
  void give_up(JobError error) { failure_ = std::move(error); }
  [[nodiscard]] const std::optional<JobError>& failure() const { return failure_; }

  /// The indices that have been seen.
  [[nodiscard]] const IndexSet& seen() const { return seen_; }
  /// Whether the answer depends on which indices were submitted, and that is not known.
  [[nodiscard]] bool lacks_indices() const;
  void set_submitted(IndexSet indices) { submitted_ = std::move(indices); }
  /// `passing` says that asking again may help.
  void set_indices_unknown(JobError why, bool passing);
  /// Whether it is UNKNOWN only for a reason that may pass.
  [[nodiscard]] bool provisional() const { return passing_ && lacks_indices(); }

  /// Whether a task is missing, which was either cancelled or purged.
  [[nodiscard]] bool lacks_min_job_age() const;
  void set_min_job_age(std::chrono::seconds age) { min_job_age_ = age; }

  /// Whether a part that was asked about has not finished.
  [[nodiscard]] bool has_live_parts() const;
  /// The tasks among those asked about that have not ended.
  [[nodiscard]] IndexSet live_tasks() const;

  /// Without host names, paths and tasks, which cost the most.
  [[nodiscard]] JobStatus brief() const { return report(nullptr, false); }
  [[nodiscard]] JobStatus report(MergeHosts merge_hosts, bool with_tasks) const;

 private:
  struct Part {
    JobStatus status;
    std::string batch_host;
    /// The last reply that had it.
    std::size_t look = 0;
  };
  class Report;

  void identify(const Record& record);
  void keep(const Record& record);
  [[nodiscard]] bool asks_for(std::uint32_t key) const;
  [[nodiscard]] bool knows_indices() const;
  [[nodiscard]] IndexSet asked_tasks() const;
  [[nodiscard]] IndexSet missing_tasks() const;

  JobId job_;
  std::uint32_t query_id_;
  std::optional<Record> sample_;
  std::optional<JobError> failure_;
  std::size_t looks_ = 0;
  /// By task index or component number; 0 for a plain job.
  std::map<std::uint32_t, Part> parts_;
  std::optional<Record> unsplit_;

  IndexSet seen_;
  std::optional<IndexSet> submitted_;
  std::optional<JobError> why_no_indices_;
  bool passing_ = false;

  // The longest times in which a task could have run and been purged unseen.
  std::optional<std::chrono::seconds> before_first_look_;
  std::chrono::seconds between_looks_{};
  std::optional<std::chrono::sys_seconds> last_look_;
  std::optional<std::chrono::seconds> min_job_age_;
};

}  // namespace sdirect
