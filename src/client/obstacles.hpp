#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>

#include "client/session.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// Tells one wait's caller what holds its jobs up, and finds the jobs that can never start.
class Obstacles {
 public:
  Obstacles(const Session& session, bool warns) : session_(&session), warns_(warns) {}

  /// Looks up the chains of jobs that wait for others, more rarely as time goes by. Gives the
  /// number of requests. Throws Error if the controller does not answer.
  std::size_t follow_chains(const std::string& cluster, std::span<Ledger* const> ledgers,
                            const slurm::Limit& limit);

  /// Gives a job that can never start an error that says why.
  void mark_if_blocked(JobStatus& status) const;

  // These say each kind of obstacle once.
  void mention_outage(const JobStatus& status, Doubt doubt);
  void mention_reason(const Ledger& ledger);

 private:
  using Clock = std::chrono::steady_clock;

  struct Chains {
    Clock::time_point next_check{};
    std::unordered_map<std::uint32_t, std::uint32_t> blocked;
  };

  const Session* session_;
  bool warns_;
  Clock::time_point started_ = Clock::now();
  std::map<std::string, Chains> chains_;
  std::set<std::string> mentioned_;
};

}  // namespace sdirect
