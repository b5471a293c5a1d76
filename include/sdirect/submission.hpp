#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/error.hpp"
#include "sdirect/export.hpp"
#include "sdirect/job_id.hpp"

namespace sdirect {

enum class Route : std::uint8_t {
  /// Through libslurm, in this process.
  direct,
  /// Handed to the host's sbatch, so that the site's plugins run.
  sbatch,
};

/// An option that a submission uses.
struct ResolvedOption {
  std::size_t component = 0;
  std::string name;
  std::optional<std::string> value;
  /// "flag", "job.sh:3", a variable's name, or a line of a configuration file.
  std::string source;
};

struct Plan;

/// A request with everything decided, and nothing sent.
class SDIRECT_API PreparedJob {
 public:
  explicit PreparedJob(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

  [[nodiscard]] const std::string& cluster() const;
  [[nodiscard]] Route route() const;
  /// Empty for the direct route.
  [[nodiscard]] std::string route_reason() const;
  [[nodiscard]] std::vector<ResolvedOption> options() const;
  /// Whether any component has the option.
  [[nodiscard]] bool has(std::string_view option) const;
  [[nodiscard]] const std::vector<std::string>& notes() const;

 private:
  friend class Client;
  std::shared_ptr<const Plan> plan_;
};

struct SubmitOptions {
  /// Have the controller call this process when the job ends. It opens a port, so ask only if
  /// this client will wait for the job.
  bool push = false;
  /// Ends the retries. A request under way is never cut short, as that could lose the job.
  std::stop_token stop{};
};

struct Submission {
  JobId id;
  /// The request or the environment named the cluster, so sbatch would have printed it.
  bool cluster_named = false;
  Route route = Route::direct;
  std::string route_reason{};
  /// What the user should hear: a variable that lost, a message from the site's plugins.
  std::vector<std::string> notes{};
};

/// How far a series of submissions got.
struct Batch {
  std::vector<Submission> submitted;
  /// Why the next one failed, if one did. Those after it were not tried.
  std::optional<JobError> error;
};

/// When and where a job would start.
struct Forecast {
  std::string cluster;
  std::chrono::sys_seconds start_time{};
  std::string partition{};
  std::string nodelist{};
  std::uint32_t cpus = 0;
  std::vector<std::string> notes{};
};

}  // namespace sdirect
