#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "sdirect/job_status.hpp"

namespace sdirect {

enum class Until : std::uint8_t { started, finished };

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
