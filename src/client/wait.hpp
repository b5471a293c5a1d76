#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client/explainer.hpp"
#include "client/obstacles.hpp"
#include "client/roster.hpp"
#include "client/session.hpp"
#include "track/glances.hpp"
#include "track/watcher.hpp"

namespace sdirect {

/// How a wait ended whose request was given up.
inline WaitEnd cut_short(const WaitOptions& options) {
  return options.stop.stop_requested() ? WaitEnd::stopped : WaitEnd::timed_out;
}

/// The status of a job in such a wait.
JobStatus never_answered(const JobId& job);

/// Carries out what a watcher decides, for every call that waits.
class Wait {
 public:
  using Clock = std::chrono::steady_clock;

  struct ChoreResult {
    Clock::time_point again;
    /// The first job has probably changed.
    bool hint = false;
  };
  /// Work for the time between looks. It is told whether a look has just been answered.
  using Chore = std::function<ChoreResult(bool looked)>;

  /// For these jobs. Their families may have been looked at before.
  Wait(Session& session, std::vector<Ledger> ledgers, const WaitOptions& options, Chore chore = {});
  /// For all of the caller's jobs on the clusters. An `optional` one that does not answer at first
  /// is left out.
  Wait(Session& session, const std::vector<std::string>& clusters, bool optional,
       const WaitOptions& options);

  WaitResult run();

  /// When a wait's requests are given up. Even one that may not last gets the time for a look.
  static slurm::Limit limit_of(const WaitOptions& options);

 private:
  struct Entry {
    Ledger ledger;
    std::size_t position = 0;
    /// Of its last status; empty until there has been an answer.
    std::optional<std::size_t> digest{};
    std::unique_ptr<JobStatus> final{};
  };
  struct Cluster {
    bool optional = false;
    std::optional<JobError> outage{};
    Glances glances{};
    Clock::time_point next_recall{};
  };

  void add_cluster(const std::string& name);
  std::size_t enrol(Ledger ledger, std::size_t position);
  std::optional<WaitEnd> step();
  void do_chore(bool looked);
  void look(const Watcher::Look& look);
  bool glance(const std::string& cluster, std::span<Ledger* const> ledgers);
  std::size_t survey(const std::string& cluster, std::vector<std::size_t>& jobs);
  bool failed(const std::string& cluster, const Error& error, std::span<const std::size_t> jobs);
  bool observe(const std::string& cluster, std::span<const std::size_t> jobs);
  void look_at_unseen();
  std::vector<Ledger*> ledgers_of(std::span<const std::size_t> jobs);
  JobStatus full_status(const Entry& entry) const;
  JobStatus final_status(Entry& entry);

  Session* session_;
  const WaitOptions* options_;
  slurm::Limit limit_;
  Chore chore_;
  Clock::time_point next_chore_ = Clock::time_point::max();
  Watcher watcher_;
  Obstacles obstacles_;
  Explainer explainer_;
  slurm::PushReader pushes_;
  std::optional<Roster> roster_;
  /// By the watcher's numbers.
  std::map<std::size_t, Entry> entries_;
  std::map<std::string, Cluster> clusters_;
};

}  // namespace sdirect
