#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "track/family.hpp"

namespace sdirect {

/// Why asking again might change an answer.
enum class Doubt : std::uint8_t { none, accounting_behind, accounting_down, outage };

/// What is known about one job reference. References to parts of one job share a family, so that
/// each reply is read once.
class Ledger {
 public:
  using MergeHosts = Hosts (*)(std::span<const std::string>);

  Ledger(JobId job, std::shared_ptr<Family> family)
      : job_(std::move(job)), family_(std::move(family)) {}
  explicit Ledger(const JobId& job) : Ledger(job, std::make_shared<Family>(job.cluster, job.id)) {}

  /// A task's or component's own number names just that part.
  [[nodiscard]] const JobId& job() const;
  [[nodiscard]] Family& family() const { return *family_; }

  /// The same for one of its tasks.
  [[nodiscard]] Ledger task(std::uint32_t index) const {
    return {{.cluster = job().cluster, .id = job().id, .task = index}, family_};
  }
  /// Empty unless it is an array.
  [[nodiscard]] IndexSet asked_tasks() const;

  /// Records that there will be no answer.
  void give_up(JobError error) { failure_ = std::move(error); }
  [[nodiscard]] const std::optional<JobError>& failure() const { return failure_; }

  /// Whether the answer depends on which indices were submitted, and that is not known.
  [[nodiscard]] bool lacks_indices() const;
  /// Whether an outcome is missing that only accounting can have.
  [[nodiscard]] bool lacks_history() const;
  [[nodiscard]] Doubt doubt() const;

  /// Whether a part that was asked about has not finished.
  [[nodiscard]] bool has_live_parts() const;
  /// The tasks that were asked about, that the controller has, and whose status passes the test.
  [[nodiscard]] IndexSet current_tasks(const std::function<bool(const JobStatus&)>& passes) const;

  /// Without host names, paths and tasks, which cost the most.
  [[nodiscard]] JobStatus brief() const { return report(nullptr, false); }
  [[nodiscard]] JobStatus report(MergeHosts merge_hosts, bool with_tasks,
                                 bool grouped = false) const;

 private:
  class Report;

  /// Says so if the reference asks for a kind of part that the job does not have.
  [[nodiscard]] std::optional<std::string> mismatch() const;
  void each_part(const std::function<void(const Family::Part&)>& visit) const;
  [[nodiscard]] IndexSet missing_tasks() const;

  JobId job_;
  std::shared_ptr<Family> family_;
  std::optional<JobError> failure_;
};

std::vector<Ledger*> pointers_to(std::span<Ledger> ledgers);

/// Those that have not been given up.
std::map<std::string, std::vector<Ledger*>> by_cluster(std::span<Ledger* const> ledgers);

/// Each family once.
std::vector<Family*> families_of(std::span<Ledger* const> ledgers);

}  // namespace sdirect
