#pragma once

#include <string>

#include "request/dependency.hpp"

namespace sdirect {

/// Settles by accounting the conditions on jobs that the controller has forgotten, which each Slurm
/// release gets wrong in its own way. Throws Error if a job on `cluster` cannot depend on these.
void vet_dependency(const std::string& cluster, Dependency& dependency);

}  // namespace sdirect
