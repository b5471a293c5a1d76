#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/lookup.hpp"
#include "client/recall.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// One look at jobs of one cluster: the controller first, then accounting.
class Survey {
 public:
  struct Policy {
    /// Up to so many jobs are asked about one by one.
    std::size_t few = 16;
    Recall::Scope recall{};
    slurm::Limit limit{};
    SharedListings* shared = nullptr;
  };

  Survey(const std::string& cluster, const Policy& policy)
      : cluster_(cluster),
        limit_(policy.limit),
        lookup_(policy.few, policy.limit, policy.shared),
        recall_(cluster, policy.recall, policy.limit) {}

  /// Throws Error if the controller does not answer.
  void look(std::span<Ledger* const> ledgers);

  /// Is shown each job of a listing, in the order of their numbers, and says if it wants a ledger.
  using Choice = std::function<bool(std::uint32_t id, const Lookup::Reply&)>;

  /// A ledger for each of the caller's jobs, or those chosen. The same listing serves the `known`
  /// ones. Throws Error if the controller does not answer.
  std::vector<Ledger> own_jobs(std::vector<Ledger*> known = {}, const Choice& chosen = {});

  [[nodiscard]] std::size_t records() const { return lookup_.records(); }

  /// How many requests controllers have had from this survey.
  [[nodiscard]] std::size_t requests() const {
    return requests_ + lookup_.requests() + recall_.requests();
  }

 private:
  void take(std::span<Ledger* const> ledgers, Lookup::Replies replies);
  std::vector<std::string> follow_into_federation(const std::vector<Family*>& families,
                                                  Lookup::Replies& replies);

  std::string cluster_;
  slurm::Limit limit_;
  Lookup lookup_;
  Recall recall_;
  std::size_t requests_ = 0;
};

/// Surveys each cluster. One that does not answer spoils only its own jobs.
void look_once(std::span<Ledger> ledgers, const Survey::Policy& policy = {});

/// The same, but while accounting is behind, it asks again for a few seconds.
void look_until_sure(std::span<Ledger> ledgers, const Survey::Policy& policy = {});

}  // namespace sdirect
