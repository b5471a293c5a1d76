#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cache/origin.hpp"
#include "request/caller.hpp"
#include "slurm/gate.hpp"

namespace sdirect::slurm {

/// What a cluster's configuration says.
struct ClusterFacts {
  /// How long the controller keeps a finished job; 0 is for ever.
  std::chrono::seconds min_job_age{};
  std::uint32_t max_array_size = 0;
  /// Its select plugin takes --gpus and its kin.
  bool schedules_gpus = false;
  /// A job adds to an output file that is there, unless it says otherwise.
  bool appends_output = false;
};

/// What this host's Slurm configuration says.
struct Site {
  std::string cluster;
  bool has_accounting = false;
  std::chrono::seconds message_timeout{};
  /// Such as "auth/munge".
  std::string authentication;
  /// The file that names its SPANK plugins.
  std::string plugin_stack;
  /// What Slurm's own commands would put in SLURM_CONF, if anything.
  std::optional<std::string> configuration_file;
  cache::Origin origin;
  ClusterFacts local;
};

/// Starts libslurm on the first call. Throws Error if its configuration cannot be read.
const Site& site();

/// The environment as one of Slurm's own commands would pass it on.
Environment with_slurm_variables(Environment environment);

/// One of Slurm's commands: the one on the PATH, else the one installed with libslurm.
std::string command_path(const std::string& name);

/// The release that this build belongs to: 2411 for Slurm 24.11.
int release();

/// Such as "24.11.5". One request. Throws Error.
std::string controller_version(const std::string& cluster, const Limit& limit);

/// One request a process for another cluster than the local one. Throws Error.
ClusterFacts cluster_facts(const std::string& cluster, const Limit& limit = {});

}  // namespace sdirect::slurm
