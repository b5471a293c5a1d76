#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "request/configuration.hpp"
#include "sdirect/client.hpp"
#include "slurm/gate.hpp"
#include "slurm/push.hpp"

namespace sdirect {

/// What a client keeps between calls.
class Session {
 public:
  /// A job that this client submitted in order to wait for it.
  struct Expected {
    std::optional<IndexSet> indices;
    bool heterogeneous = false;
    bool pushed = false;
    std::chrono::sys_seconds sent;
    std::chrono::steady_clock::time_point submitted;
    /// Starts before the submission, so that even the quickest job's push is read.
    slurm::PushReader pushes;
  };

  explicit Session(ClientOptions options) : options_(std::move(options)) {}

  [[nodiscard]] const ClientOptions& options() const { return options_; }
  void notify(const std::string& text) const;

  /// Reads the files on the first call. Throws Error.
  const Configuration& configuration();

  /// Those that configuration() has read.
  [[nodiscard]] const std::vector<std::string>& configuration_files() const { return files_; }

  /// The clusters that a bare id may belong to.
  [[nodiscard]] std::vector<std::string> default_clusters(const slurm::Limit& limit = {}) const;

  /// The options or the environment say which those are.
  [[nodiscard]] bool names_clusters() const;

  void expect(const JobId& job, Expected expected);
  std::optional<Expected> expected(const JobId& job);
  void forget(const JobId& job);

 private:
  ClientOptions options_;
  std::mutex mutex_;
  std::optional<Configuration> configuration_;
  std::vector<std::string> files_;
  std::map<std::pair<std::string, std::uint32_t>, Expected> expected_;
};

/// The grammar of this host's sbatch, its plugins' options included.
const Grammar& host_grammar();

}  // namespace sdirect
