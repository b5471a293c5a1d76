#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "client/session.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// Brings the ledgers of one cluster up to date, with the fewest requests that will do.
class Survey {
 public:
  struct Policy {
    /// Up to so many jobs are asked about one by one.
    std::size_t few = 16;
    /// Find out an array's submitted indices even while it runs.
    bool eager = true;
    slurm::Limit limit{};
  };

  Survey(std::string cluster, Policy policy)
      : cluster_(std::move(cluster)), policy_(std::move(policy)) {}

  /// Throws Error if the controller does not answer.
  void look(std::span<Ledger* const> ledgers);

  /// A ledger for each of the caller's jobs. Throws Error if the controller does not answer.
  std::vector<Ledger> own_jobs();

  /// How many requests the controller has had from this survey.
  [[nodiscard]] std::size_t requests() const { return requests_; }

 private:
  std::vector<Ledger*> look_in_listing(std::span<Ledger* const> ledgers,
                                       std::optional<std::uint32_t> owner);
  void look_one_by_one(std::span<Ledger* const> ledgers);
  void complete_arrays(std::span<Ledger* const> ledgers);
  void recover_indices(Ledger& ledger, const std::string& submit_line, const JobError& why_no_line);

  std::string cluster_;
  Policy policy_;
  std::size_t requests_ = 0;
};

/// A ledger for each job, on its cluster. Only a bare id that may belong to several costs requests.
std::vector<Ledger> open_ledgers(Session& session, std::span<const JobId> jobs,
                                 const slurm::Limit& limit = {});

/// Surveys each cluster. One that does not answer spoils only its own jobs.
void look_once(std::span<Ledger> ledgers, const Survey::Policy& policy = {});

}  // namespace sdirect
