#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "request/grammar.hpp"
#include "sdirect/job_request.hpp"

namespace sdirect {

enum class SubmitPolicy : std::uint8_t { automatic, direct, sbatch };

/// The configuration that holds for one cluster.
struct Preferences {
  Settings defaults;
  std::optional<bool> gpus_as_gres;
  std::optional<SbatchEnv> sbatch_env;
  std::optional<bool> push;
  // Only the site's file can set the rest.
  std::optional<std::chrono::milliseconds> min_poll_interval;
  std::optional<SubmitPolicy> submit;
  std::optional<std::vector<std::string>> inert_spank_plugins;
};

/// The configuration files, each over the ones added before it.
class Configuration {
 public:
  enum class Owner : std::uint8_t { site, user };

  /// Throws Error that names the file and line.
  void add(std::string_view text, const std::string& path, Owner owner, const Grammar& grammar);

  /// With no name, what holds for every cluster.
  [[nodiscard]] Preferences for_cluster(std::string_view name = {}) const;

 private:
  struct Section {
    /// Empty for the top of a file.
    std::string cluster;
    Preferences preferences;
  };
  std::vector<Section> sections_;
};

}  // namespace sdirect
