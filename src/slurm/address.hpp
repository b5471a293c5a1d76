#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "slurm/api.hpp"

namespace sdirect::slurm {

/// What it takes to reach another cluster's controller.
struct Address {
  /// Of a record that libslurm has not yet set up.
  static Address of(const slurmdb_cluster_rec_t& cluster);
  /// The record borrows the host's name.
  void fill_in(slurmdb_cluster_rec_t& cluster) const;

  /// What one of the user's processes has found in the last hour.
  static std::optional<Address> recall(const std::string& cluster);
  void remember(const std::string& cluster) const;

  bool operator==(const Address&) const = default;

  std::string host;
  std::uint32_t port = 0;
  std::uint16_t protocol = 0;
  std::uint32_t select_plugin = 0;
};

}  // namespace sdirect::slurm
