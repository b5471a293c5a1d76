#include "client/dependencies.hpp"

#include <fmt/format.h>

#include "client/placement.hpp"
#include "client/survey.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "slurm/clusters.hpp"

namespace sdirect {
namespace {

bool depends_on_outcome(const Dependency::Condition& condition) {
  const std::string type = to_lower(condition.type);
  return type == "afterok" || type == "afternotok" || type == "aftercorr";
}

/// Gives the jobs whose outcome matters, in order.
std::vector<JobId> check_clusters(const std::string& cluster, const Dependency& dependency) {
  std::vector<JobId> jobs;
  for (const Dependency::Condition& condition : dependency.conditions) {
    for (const Dependency::Target& target : condition.targets) {
      const std::string& other = target.job.cluster;
      if (!other.empty() && other != cluster && !contains(slurm::federation_of(cluster), other)) {
        throw BadInput(fmt::format("a job on {} cannot depend on {}, which is on another cluster",
                                   cluster, target.job.to_string()));
      }
      if (depends_on_outcome(condition)) jobs.emplace_back(target.job).cluster = cluster;
    }
  }
  return jobs;
}

/// What the conditions on forgotten jobs come to.
struct Verdicts {
  /// False if the controller can judge it.
  bool settle(const Dependency::Condition& condition, const Ledger& ledger) {
    if (const auto& failure = ledger.failure()) fail(failure->kind, failure->message);
    if (!ledger.current_tasks([](const JobStatus&) { return true; }).empty()) return false;
    const JobStatus status = ledger.brief();
    // It may be another user's, and hidden from this one.
    if (status.error && status.error->kind == ErrorKind::not_found) return false;
    const std::optional<int> code = status.shell_code();
    const std::string name = fmt::format("{}:{}", condition.type, status.job.to_string());
    if (!code) {
      unmet = fmt::format("cannot tell whether the dependency {} is met: {}", name,
                          status.explanation());
    } else if ((code == 0) == (to_lower(condition.type) != "afternotok")) {
      met = true;
    } else {
      unmet = fmt::format("the dependency {} can never be met (that job: {})", name,
                          status.explanation());
    }
    return true;
  }

  bool met = false;
  std::string unmet;
};

}  // namespace

void vet_dependency(const std::string& cluster, Dependency& dependency) {
  std::vector<Ledger> ledgers = open_ledgers(check_clusters(cluster, dependency));
  look_until_sure(ledgers, {.recall = {.live = false}});
  Verdicts verdicts;
  auto ledger = ledgers.begin();
  for (Dependency::Condition& condition : dependency.conditions) {
    if (!depends_on_outcome(condition)) continue;
    std::vector<Dependency::Target> open;
    for (Dependency::Target& target : condition.targets) {
      if (!verdicts.settle(condition, *ledger++)) open.push_back(std::move(target));
    }
    condition.targets = std::move(open);
  }
  if (!verdicts.met && verdicts.unmet.empty()) return;
  dependency.changed = true;
  std::erase_if(dependency.conditions, [&](const Dependency::Condition& condition) {
    return (dependency.any && verdicts.met) ||
           (depends_on_outcome(condition) && condition.targets.empty());
  });
  const bool hopeless =
      dependency.any ? !verdicts.met && dependency.conditions.empty() : !verdicts.unmet.empty();
  if (hopeless) throw Refused(ErrorKind::refused, verdicts.unmet);
}

}  // namespace sdirect
