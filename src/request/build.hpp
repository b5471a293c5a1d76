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

/// Adds the counts that follow from the job's generic resources. The job's environment does not
/// show them, so this comes after that is made. Throws BadInput if they contradict the job.
void imply_counts(JobSpec& job, const Dialect& dialect);

/// "gpu:a100=2" as a name and a count.
struct Resource {
  explicit Resource(std::string_view item);
  std::string name;
  std::string count;
};

// The steps of build_job.

/// Settles the node list, and the numbers of nodes, tasks and CPUs.
void settle_shape(JobSpec& job, const Dialect& dialect, const Caller& caller,
                  std::vector<std::string>& notes);

/// Spells the job's GPUs and other resources as the controller takes them.
void settle_resources(JobSpec& job, const Settings& settings, const Dialect& dialect);

}  // namespace sdirect
