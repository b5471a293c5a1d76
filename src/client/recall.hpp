#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "slurm/gate.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// Finds out what the controller's records leave open: the outcomes that it has forgotten, and the
/// indices that an array was given.
class Recall {
 public:
  /// For which jobs it is worth the cost.
  struct Scope {
    bool ended = true;
    bool live = true;
    /// A script costs a request for each array.
    bool scripts_of_live = true;
  };
  static constexpr Scope nothing{false, false, false};

  Recall(std::string cluster, Scope scope, slurm::Limit limit)
      : cluster_(std::move(cluster)), scope_(scope), limit_(std::move(limit)) {}

  /// Follows a look at the controller. `members` are those of its federation, if they matter.
  /// Throws Error if the controller does not answer.
  void complete(std::span<Ledger* const> ledgers, const std::vector<std::string>& members);

  /// Seeks an array's indices in its command line and its script.
  void find_indices(Family& family, bool read_script = true);

  [[nodiscard]] std::size_t requests() const { return requests_; }

 private:
  void find_indices(std::span<Ledger* const> ledgers, bool only_if_line_known);
  void learn_min_job_age(std::span<Ledger* const> ledgers);
  void ask_accounting(std::span<Ledger* const> ledgers, const std::vector<std::string>& members);
  std::string script_of(const Family& family);

  std::string cluster_;
  Scope scope_;
  slurm::Limit limit_;
  std::size_t requests_ = 0;
};

}  // namespace sdirect
