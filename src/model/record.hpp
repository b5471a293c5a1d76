#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sdirect/job_status.hpp"

namespace sdirect {

/// The reason given to a job that ended because its node could not open its output file.
inline constexpr const char* output_failure = "OutputFileError";

/// One entry of the controller's job table.
struct Record {
  /// `job` names the task or component. `nodes` is not expanded, and the paths are still patterns.
  JobStatus status;
  std::uint32_t owner = 0;
  /// Set on the entry that stands for all of an array's tasks that have no entry of their own.
  std::optional<IndexSet> unsplit;
  /// The submitter's session id, or sdirect's mark in its place.
  std::uint32_t mark = 0;
  /// The number of tasks that were submitted, if sdirect submitted the array.
  std::optional<std::size_t> task_count;
  /// The host that %N stands for, if known.
  std::string batch_host;
  std::string command;
  /// Only the newest controllers give it.
  std::string submit_line;

  [[nodiscard]] bool in_array() const { return unsplit || status.job.task; }
};

/// One reply of a controller.
struct Snapshot {
  std::vector<Record> records;
  /// By the controller's clock.
  std::chrono::sys_seconds time;
};

struct Hosts {
  std::vector<std::string> names;
  std::string compressed;
};

}  // namespace sdirect
