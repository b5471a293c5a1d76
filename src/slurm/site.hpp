#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "slurm/gate.hpp"

namespace sdirect::slurm {

/// What a cluster's configuration says.
struct ClusterFacts {
  /// How long the controller keeps a finished job; 0 is for ever.
  std::chrono::seconds min_job_age{};
  std::uint32_t max_array_size = 0;
  /// Its select plugin takes --gpus and its kin.
  bool schedules_gpus = false;
};

/// What this host's Slurm configuration says.
struct Site {
  std::string cluster;
  bool has_accounting = false;
  ClusterFacts local;
};

/// Starts libslurm on the first call. Throws Error if its configuration cannot be read.
const Site& site();

/// One request a process for another cluster than the local one. Throws Error.
ClusterFacts cluster_facts(const std::string& cluster, const Limit& limit = {});

}  // namespace sdirect::slurm
