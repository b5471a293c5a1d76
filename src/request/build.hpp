#pragma once

#include <string>
#include <vector>

#include "request/option.hpp"

namespace sdirect {

/// Reads one component's settings, and works out what sbatch would from them. Throws BadInput.
JobSpec build_job(const Settings& settings, const std::string& default_name, const Dialect& dialect,
                  const Caller& caller, std::vector<std::string>& notes);

/// Throws BadInput if a setting's value is not valid in itself.
void check_values(const Settings& settings, const Dialect& dialect, const Caller& caller);

// The steps of build_job.

/// Settles the node list, and the numbers of nodes, tasks and CPUs.
void settle_shape(JobSpec& job, const Dialect& dialect, const Caller& caller,
                  std::vector<std::string>& notes);

/// Spells the job's GPUs and other resources as the controller takes them.
void settle_resources(JobSpec& job, const Settings& settings, const Dialect& dialect);

}  // namespace sdirect
