#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "history/past_jobs.hpp"
#include "slurm/gate.hpp"

namespace sdirect::history {

// Each runs sacct, and throws Error if there is no accounting, it is down, or its answer cannot be
// read.

/// Runs sacct once for each 5,000 numbers. `members` are the clusters whose rows are read, if they
/// are more than `cluster`.
PastJobs load_jobs(const std::string& cluster, const std::unordered_set<std::uint32_t>& ids,
                   const std::vector<std::string>& members, const slurm::Limit& limit);

/// The caller's attempts that have ended since then, without their steps.
std::vector<Row> list_ended(const std::string& cluster, std::chrono::sys_seconds since);

/// Empty unless the site stores scripts.
std::string load_script(const JobId& job, const slurm::Limit& limit);

}  // namespace sdirect::history
