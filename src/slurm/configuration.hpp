#pragma once

#include <string>

#include "slurm/api.hpp"
#include "slurm/failure.hpp"

namespace sdirect::slurm {

/// The selected controller's configuration. Call it inside the gate. Throws Error.
inline OwnedConfiguration load_configuration(const std::string& cluster) {
  OwnedConfiguration configuration;
  if (slurm_load_ctl_conf(0, Receive(configuration)) != SLURM_SUCCESS) {
    Failure::last().raise("read the configuration", cluster);
  }
  return configuration;
}

}  // namespace sdirect::slurm
