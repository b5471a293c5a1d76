#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <random>

namespace sdirect {

/// When to poll one cluster.
class Schedule {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Gap = std::chrono::steady_clock::duration;

  struct Bounds {
    /// In place of the adaptive gap.
    std::optional<Gap> fixed{};
    /// The site's own floor, which beats everything.
    Gap site_floor{};
    /// How soon the controller may drop a finished job; 0 if never, or not known.
    Gap min_job_age{};
  };

  Schedule(Time now, Bounds bounds, std::uint32_t seed)
      : bounds_(bounds), last_change_(now), next_poll_(now), jitter_(seed) {}

  [[nodiscard]] Time next_poll() const { return next_poll_; }
  /// When to look at the jobs that a push has named, if there are any.
  [[nodiscard]] std::optional<Time> next_chase() const { return next_chase_; }

  /// `trusts_push` says that a push will come for every job, and that one has arrived before.
  /// `listed` is the number of jobs whose whole records the look has read.
  void polled(Time started, Time now, bool changed, bool trusts_push, std::size_t listed = 0);
  void poll_by(Time time) { next_poll_ = std::min(next_poll_, time); }

  /// Neither the caller nor the site has set the gap.
  [[nodiscard]] bool adapts() const { return !bounds_.fixed && bounds_.site_floor == Gap{}; }

  void pushed(Time now);
  /// `again` says that a job is still cleaning up.
  void chased(Time now, bool again);

 private:
  Bounds bounds_;
  Time last_change_;
  Time next_poll_;
  std::optional<Time> next_chase_;
  Gap chase_gap_{};
  std::minstd_rand jitter_;
};

}  // namespace sdirect
