#pragma once

// The route through the host's own sbatch.

#include <cstdint>
#include <span>

#include "request/plan.hpp"
#include "slurm/submit.hpp"

namespace sdirect::sbatch {

/// Sets `mark` to the session id that the job's record will have. Throws Refused, Unreachable or
/// InDoubt.
slurm::Accepted send_job(const Plan& plan, std::uint32_t& mark);

Forecast send_trial(const Plan& plan);

/// The options that SPANK plugins add, which only `sbatch --help` tells.
std::span<const Option> plugin_options();

}  // namespace sdirect::sbatch
