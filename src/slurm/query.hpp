#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "model/record.hpp"
#include "slurm/gate.hpp"

namespace sdirect::slurm {

// Each is one request unless it says otherwise, and throws Error if the request fails.

/// A job's records: all of an array's or a heterogeneous job's. None if the controller has none.
Snapshot load_job(const std::string& cluster, std::uint32_t id, const Limit& limit);

struct JobFilter {
  /// Without it, the controller sends every job that it has.
  std::optional<std::uint32_t> owner{};
  /// Only these are decoded; all, if empty.
  std::unordered_set<std::uint32_t> ids{};
};

Snapshot load_jobs(const std::string& cluster, JobFilter filter, const Limit& limit);

/// Like load_job, but with the whole node list of a job that is COMPLETING.
Snapshot load_job_with_allocation(const std::string& cluster, std::uint32_t id, const Limit& limit);

/// Whether load_stamps works there.
bool has_stamps(const std::string& cluster);
/// Far lighter than a listing. With no ids, of all users' jobs.
Stamps load_stamps(const std::string& cluster, std::vector<std::uint32_t> ids, const Limit& limit);

/// The short host name of a node's machine.
std::string load_machine_name(const std::string& cluster, const std::string& node);

/// Only a job's owner may read it.
std::string load_script(const std::string& cluster, std::uint32_t id, const Limit& limit);

/// A second request if there is one.
std::optional<Backlog> load_backlog(const std::string& cluster, const Limit& limit);

}  // namespace sdirect::slurm
