#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sdirect/waiting.hpp"
#include "track/budget.hpp"
#include "track/ledger.hpp"
#include "track/schedule.hpp"

namespace sdirect {

/// Decides what to ask during a wait, when, and when the wait is over. It makes no request and
/// reads no clock.
class Watcher {
 public:
  using Time = Schedule::Time;

  /// Up to so many jobs are asked about one by one; more go in one listing.
  static constexpr std::size_t few = 3;

  struct Look {
    Time due;
    std::string cluster;
    /// For the jobs that a push has named, and not for all.
    bool chase = false;
  };

  /// What the caller wants to hear of.
  enum class Aim : std::uint8_t {
    /// Only the event that ends the wait.
    end,
    /// Each change, so a push does not replace polls.
    changes,
    /// New jobs too, so polls go on when no job is left.
    newcomers,
  };

  explicit Watcher(WaitOptions options, Aim aim = Aim::end)
      : options_(std::move(options)), aim_(aim) {}

  /// `push_proved` says that a push has reached this process before.
  void add_cluster(const std::string& name, const Schedule& schedule, bool push_proved);
  /// Jobs are numbered in the order added. For one that is `fresh` from its submission, with a
  /// push to come, there is nothing to see yet.
  std::size_t add_job(const JobId& job, bool pushed, bool fresh, bool is_array, Time now);
  /// For a job that is done and was not pushed, after its look has ended.
  void forget_job(std::size_t job) { jobs_.erase(job); }
  void forget_cluster(const std::string& name) { clusters_.erase(name); }
  /// Something outside Slurm suggests that a job has changed.
  void hinted(const std::string& cluster, Time now);

  /// The next look that the budgets allow. There must be no verdict yet.
  [[nodiscard]] Look next(const std::function<Budget(const std::string&)>& budget_of) const;
  [[nodiscard]] std::vector<std::size_t> jobs_of(const Look& look) const;

  /// A status that is in doubt counts only after a grace.
  void observe(std::size_t number, const JobStatus& status, Doubt doubt, Time now);
  /// Ends a look, answered or not. One that has not `listed` the jobs was cheap.
  void looked(const Look& look, Time started, Time now, bool listed = true);
  void pushed(std::uint32_t raw_id, Time now);

  [[nodiscard]] bool done(std::size_t job) const { return jobs_.at(job).done; }
  [[nodiscard]] std::optional<WaitEnd> verdict(Time now) const;
  /// With `any`, the job that ended the wait.
  [[nodiscard]] std::optional<std::size_t> first() const { return first_; }

 private:
  struct Job {
    std::string cluster;
    bool pushed = false;
    bool is_array = false;
    bool chased = false;
    bool done = false;
    std::string fingerprint{};
    std::optional<Time> pending_since{};
    Doubt doubt = Doubt::none;
    Time in_doubt_since{};
  };
  struct Cluster {
    Schedule schedule;
    bool push_proved = false;
    bool looked = false;
    bool changed = false;
    std::vector<std::size_t> active{};
    std::size_t awaiting_push = 0;
    std::size_t chased = 0;
  };

  void finish(std::size_t job, const JobStatus& status);
  void watch_pending(Job& job, const JobStatus& status, Time now);
  void chase(std::size_t number, Time now);

  WaitOptions options_;
  Aim aim_;
  std::unordered_map<std::size_t, Job> jobs_;
  std::size_t added_ = 0;
  std::map<std::string, Cluster> clusters_;
  std::unordered_multimap<std::uint32_t, std::size_t> pushed_by_id_;
  /// Arrays and heterogeneous jobs, whose push may carry the number of any part.
  std::vector<std::size_t> pushed_families_;
  std::size_t unfinished_ = 0;
  bool pending_too_long_ = false;
  std::optional<std::size_t> first_;
  std::chrono::sys_seconds first_time_{};
};

}  // namespace sdirect
