#pragma once

#include <string>

#include "request/dependency.hpp"

namespace sdirect {

/// Throws BadInput if a job on `cluster` cannot depend on these jobs.
void vet_dependency(const std::string& cluster, Dependency& dependency);

}  // namespace sdirect
