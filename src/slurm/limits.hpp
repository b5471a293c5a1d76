#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/limits.hpp"
#include "slurm/gate.hpp"

namespace sdirect::slurm {

struct PartitionLimits {
  /// The QOS whose limits hold for all of its jobs, if any.
  std::string qos;
  Allowances allowances;
};

struct AssociationLimits {
  std::uint32_t parent = 0;
  Allowances allowances;
};

// Each is one request to the controller, and throws Error if that fails.

std::map<std::string, PartitionLimits> load_partition_limits(const std::string& cluster,
                                                             const Limit& limit);
std::map<std::string, Allowances> load_qos_limits(const std::string& cluster, const Limit& limit);
/// The user's associations and those of the accounts, by their numbers.
std::map<std::uint32_t, AssociationLimits> load_association_limits(const std::string& cluster,
                                                                   const std::string& user,
                                                                   const Limit& limit);

}  // namespace sdirect::slurm
