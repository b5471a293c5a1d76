#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/limits.hpp"
#include "sdirect/job_status.hpp"

namespace sdirect {

/// The reason given to a job that ended because its node could not open its output file.
inline constexpr const char* output_failure = "OutputFileError";

/// The pattern of a batch job's output file, if it names none.
constexpr const char* usual_output(bool in_array) {
  return in_array ? "slurm-%A_%a.out" : "slurm-%j.out";
}

/// One entry of the controller's job table, or of accounting's.
struct Record {
  /// `job` names the task or component. `nodes` is not expanded, and the paths are canonical
  /// patterns.
  JobStatus status;
  std::uint32_t owner = 0;
  /// Set on the entry that stands for all of an array's tasks that have no entry of their own.
  std::optional<IndexSet> unsplit;
  /// The submitter's session id, or sdirect's mark in its place.
  std::uint32_t mark = 0;
  /// The number of tasks that were submitted, if sdirect submitted the array.
  std::optional<std::size_t> task_count;
  /// The node that runs the script, if known.
  std::string batch_host;
  std::string command;
  /// Accounting has it; of the controllers, only the newest.
  std::string submit_line;
  /// The conditions that the job still waits for.
  std::string dependency;
  /// The member of a federation that has taken the job over.
  std::string sibling;
  /// Changes with the state, and with the number of unsplit tasks.
  std::uint64_t stamp = 0;
  /// Set while a limit keeps it waiting.
  std::shared_ptr<const Demand> demand;

  [[nodiscard]] bool in_array() const { return unsplit || status.job.task; }
};

/// One reply of a controller.
struct Snapshot {
  std::vector<Record> records;
  /// By the controller's clock.
  std::chrono::sys_seconds time;
  /// How many records came, whether or not they were wanted.
  std::size_t size = 0;
};

/// The sum of its records' stamps, for each job.
using Stamps = std::unordered_map<std::uint32_t, std::uint64_t>;

/// What accounting has of one job. A number that was used again has several.
struct PastJob {
  /// The last attempt of each part.
  std::vector<Record> records;
  /// Of all attempts. They tell the job from others of its number.
  std::set<std::chrono::sys_seconds> submit_times;
};

/// The controller holds records that it has not yet passed on to accounting.
struct Backlog {
  /// Since then, it may have given out old numbers again.
  std::chrono::sys_seconds controller_start;
};

/// In a federation, a job's number starts with that of the cluster that it was submitted to.
constexpr bool is_federated(std::uint32_t id) { return id >> 26U != 0; }

/// The reason of a job whose dependency has failed.
inline constexpr std::string_view failed_dependency = "DependencyNeverSatisfied";

struct Hosts {
  std::vector<std::string> names;
  std::string compressed;
};

}  // namespace sdirect
