#pragma once

#include <span>
#include <string_view>

#include "request/caller.hpp"
#include "request/job_spec.hpp"

namespace sdirect {

/// The caller's variables, without those that would misdirect a job on `cluster`: the name of
/// another cluster, and inside a job, the description of that job.
Environment inheritable_variables(const Environment& caller, std::string_view cluster);

/// The environment that sbatch would send for these components.
Environment job_environment(std::span<const JobSpec> components, Environment inherited,
                            const Dialect& dialect, const Caller& caller);

}  // namespace sdirect
