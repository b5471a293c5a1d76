#pragma once

// The table of jobs that `status` and `watch` show.

#include <array>
#include <chrono>
#include <optional>
#include <string>

#include "cli/table.hpp"

namespace sdirect::cli {

inline constexpr auto job_columns = std::to_array<Column>({
    {.title = "JOB"},
    {.title = "STATE", .toned = true},
    {.title = "NAME", .shrinks = true},
    {.title = "PARTITION", .shrinks = true, .spare = 3},
    {.title = "NODES", .shrinks = true, .spare = 2},
    {.title = "TIME", .spare = 1},
    {.title = "DETAIL"},
});

/// What the table shows of a job.
struct JobRow {
  explicit JobRow(const JobStatus& status);
  void add_to(Table& table) const;

  std::string job;
  JobState state;
  Tone tone;
  std::string name;
  std::string partition;
  std::string nodelist;
  std::optional<std::chrono::sys_seconds> start;
  std::optional<std::chrono::sys_seconds> end;
  std::string explanation;
};

}  // namespace sdirect::cli
