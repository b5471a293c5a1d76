#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "slurm/limits.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// Adds what a job's record does not say: the numbers of the limit that keeps it waiting, and who
/// cancelled it. What cannot be found out in two seconds is left out.
class Explainer {
 public:
  /// For jobs of one cluster. Gives the number of requests to its controller.
  std::size_t explain(const std::string& cluster, std::span<Ledger* const> ledgers,
                      slurm::Limit limit = {});

 private:
  using Clock = std::chrono::steady_clock;

  /// A cluster's limits, each kind read when it is first needed.
  class Book {
   public:
    Book(std::string cluster, Clock::time_point now) : cluster_(std::move(cluster)), opened_(now) {}

    std::string broken_limit(const JobStatus& status, const Demand& demand,
                             const slurm::Limit& limit);
    [[nodiscard]] Clock::time_point opened() const { return opened_; }

    std::size_t requests = 0;

   private:
    std::vector<const Allowances*> of_partitions(const JobStatus& status, const Demand& demand,
                                                 Holder holder, const slurm::Limit& limit);
    std::vector<const Allowances*> of_associations(const JobStatus& status, const Demand& demand,
                                                   const slurm::Limit& limit);

    std::string cluster_;
    Clock::time_point opened_;
    std::optional<std::map<std::string, slurm::PartitionLimits>> partitions_;
    std::optional<std::map<std::string, Allowances>> qos_;
    std::map<std::string, std::map<std::uint32_t, slurm::AssociationLimits>> associations_;
  };

  std::map<std::string, Book> books_;
};

/// The same, once, for jobs of any clusters.
void explain(std::span<Ledger> ledgers);

}  // namespace sdirect
