#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "request/configuration.hpp"
#include "request/dependency.hpp"
#include "request/precedence.hpp"
#include "sdirect/job_request.hpp"

namespace sdirect {

/// All that decides a submission, apart from the request.
struct Surroundings {
  const Dialect* dialect;
  const Grammar* grammar;
  const Configuration* configuration;
  Caller caller;
  /// The clusters of a request that names none; stronger than the variables. May be empty.
  std::string default_clusters{};
  /// The plugins that this host's sbatch runs.
  std::vector<std::string> cli_filters{};
  std::vector<std::string> spank_plugins{};
  /// Whether a cluster takes --gpus and its kin. Asked only for a job that uses them.
  std::function<bool(const std::string& cluster)> schedules_gpus{};
  /// Checks the jobs that a dependency names, and may drop conditions that are already met.
  std::function<void(const std::string& cluster, Dependency&)> vet_dependency{};
};

/// A submission to one cluster, with nothing left to decide.
struct Plan {
  std::string cluster;
  std::vector<Settings> settings;
  std::vector<JobSpec> components;
  std::string script;
  /// The script's path and its arguments, if it has a path.
  std::vector<std::string> command;
  std::string submit_line;
  /// The job's, or if it is handed over, sbatch's.
  Environment environment;
  std::vector<std::string> notes;
  bool may_push = true;

  /// Why sbatch must submit it, if it must.
  std::optional<std::string> sbatch_reason;
  std::vector<std::string> sbatch_arguments;
  bool sbatch_reads_input = false;

  [[nodiscard]] bool has(std::string_view option) const;
};

/// Reads a request once, and plans it for any cluster. Throws BadInput.
class Planner {
 public:
  Planner(const JobRequest& request, const Surroundings& surroundings);

  /// The list that -M would get; empty for the local cluster.
  [[nodiscard]] std::string clusters() const;

  [[nodiscard]] Plan plan(const std::string& cluster) const;

 private:
  [[nodiscard]] SbatchEnv mode(const Preferences& preferences) const;
  [[nodiscard]] Resolution resolve_for(const std::string& cluster,
                                       const Preferences& preferences) const;
  [[nodiscard]] std::optional<std::string> sbatch_reason(const Plan& plan,
                                                         const Preferences& preferences) const;
  void rewrite(Settings& settings, const Preferences& preferences, Plan& plan) const;

  const JobRequest* request_;
  const Surroundings* surroundings_;
  std::string script_;
  Layers layers_;
  std::vector<std::string> notes_;
};

}  // namespace sdirect
