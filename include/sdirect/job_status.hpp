#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/error.hpp"
#include "sdirect/export.hpp"
#include "sdirect/job_id.hpp"

namespace sdirect {

/// Slurm's base states. The endings run from best to worst: a job of several parts takes the
/// last one that any part has.
enum class JobState : std::uint8_t {
  pending,
  suspended,
  running,
  completed,
  unknown,
  cancelled,
  preempted,
  deadline,
  timeout,
  failed,
  out_of_memory,
  boot_fail,
  node_fail,
};

/// Slurm's name for the state, or "UNKNOWN".
SDIRECT_API std::string_view to_string(JobState state);

/// The state of that name, in any letter case.
SDIRECT_API std::optional<JobState> parse_state(std::string_view name);

enum class StatusSource : std::uint8_t { none, controller, accounting };

/// What accounting recorded of a job's last attempt. For a job of several parts, the times are
/// sums and the memory is the highest.
struct Usage {
  std::optional<std::chrono::seconds> elapsed{};
  std::optional<std::chrono::milliseconds> cpu_time{};
  /// The most that any one task of a step held.
  std::optional<std::uint64_t> peak_memory_bytes{};
};

/// What is known about a job, task or component. Text that is not known is empty.
struct SDIRECT_API JobStatus {
  JobId job;
  /// Slurm's own number for this record, which for a task differs from job.id.
  std::optional<std::uint32_t> raw_id;
  std::optional<JobError> error;
  StatusSource source = StatusSource::none;

  JobState state = JobState::unknown;
  /// Slurm's other state bits, such as "COMPLETING".
  std::vector<std::string> flags;
  /// It has ended, its nodes are released, and Slurm will not requeue it by itself.
  bool finished = false;

  /// A script that ran ends with an exit code or a signal, never both.
  std::optional<int> exit_code;
  std::optional<int> signal;
  /// The highest code among the job's steps.
  std::optional<int> derived_exit_code;
  std::optional<int> restarts;

  /// Every host of the allocation, or none: never a part.
  std::vector<std::string> nodes;
  std::string nodelist;
  std::string failed_node;

  std::string name;
  std::string user;
  std::string partition;
  std::string reason;
  /// What more is known of the reason, in words: a limit with its numbers, the jobs that it waits
  /// for, or the part that speaks for the whole.
  std::string detail;
  /// Only accounting knows it.
  std::string cancelled_by;
  std::string stdout_path;
  std::string stderr_path;
  std::string work_dir;

  std::optional<std::chrono::sys_seconds> submit_time;
  std::optional<std::chrono::sys_seconds> start_time;
  std::optional<std::chrono::sys_seconds> end_time;
  /// The scheduler's forecast for a job that waits.
  std::optional<std::chrono::sys_seconds> expected_start;

  std::optional<std::chrono::minutes> time_limit;
  /// What it asked for, over all its nodes.
  std::optional<std::uint64_t> memory_mib;

  /// Empty unless the source is accounting.
  Usage usage;

  /// Arrays: how many tasks are in each state.
  std::map<JobState, std::size_t> counts;
  /// Arrays: whether every index that was submitted is accounted for.
  std::optional<bool> complete;
  /// Arrays, if asked for: each task, in index order.
  std::vector<JobStatus> tasks;
  /// Heterogeneous jobs: each component, in order.
  std::vector<JobStatus> components;

  /// Finished as COMPLETED with exit code 0, in every task and component.
  [[nodiscard]] bool succeeded() const;

  /// 0 for success; else 128 + signal, or the exit code, or 1. Empty while the outcome is open
  /// or unknown.
  [[nodiscard]] std::optional<int> shell_code() const;

  /// Whether it waits, runs or is leaving its nodes. A job that its controller has forgotten does
  /// not. Empty if that is not known, as in an outage.
  [[nodiscard]] std::optional<bool> active() const;

  /// The indices of those of `tasks` that pass the test.
  [[nodiscard]] IndexSet tasks_that(const std::function<bool(const JobStatus&)>& test) const;
  /// Of those that have ended without success.
  [[nodiscard]] IndexSet failed_tasks() const;

  [[nodiscard]] bool has_flag(std::string_view flag) const;

  /// Why it waits or how it ended, in a sentence that lacks only the job's name: "failed with exit
  /// code 3". The wording may change.
  [[nodiscard]] std::string explanation() const;
};

}  // namespace sdirect
