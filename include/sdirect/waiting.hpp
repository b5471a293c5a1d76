#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "sdirect/job_status.hpp"

namespace sdirect {

enum class Until : std::uint8_t { started, finished };

/// A job's status when it is first seen, or when its state, flags, reason, counts, nodes or
/// restarts have changed.
struct JobChange {
  /// Its place among the jobs asked for; for watch_own_jobs, among all that were found.
  std::size_t position = 0;
  JobStatus status;
};

struct WaitOptions {
  Until until = Until::finished;
  /// Return when one job gets there, not all.
  bool any = false;
  /// Fill in JobStatus::tasks.
  bool tasks = false;
  std::optional<std::chrono::steady_clock::time_point> deadline{};
  /// Give up when this wait has seen a job stay pending for so long.
  std::optional<std::chrono::milliseconds> max_pending{};
  /// A fixed gap between polls, in place of the adaptive one. The request budget still holds.
  std::optional<std::chrono::milliseconds> interval{};
  std::stop_token stop{};
  /// Gets the changes that each look finds, on the waiting thread. What it throws ends the wait.
  std::function<void(std::span<const JobChange>)> on_change{};
  /// A new expected start is a change too.
  bool forecasts = false;
  /// Give a notice, once, for each thing that keeps jobs waiting and that someone could fix.
  bool warn = true;
  /// As in StatusOptions.
  bool explain = true;
};

enum class WaitEnd : std::uint8_t {
  /// Each job (with `any`, one) got there, or has an error that says why it never will.
  done,
  timed_out,
  pending_too_long,
  stopped,
};

struct WaitResult {
  WaitEnd end = WaitEnd::done;
  /// The last known status of each job, in the order asked.
  std::vector<JobStatus> jobs;
  /// With `any`: the position in `jobs` of the one that ended the wait.
  std::optional<std::size_t> first;
};

}  // namespace sdirect
