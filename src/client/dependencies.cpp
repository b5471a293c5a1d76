#include "client/dependencies.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "slurm/clusters.hpp"

namespace sdirect {

void vet_dependency(const std::string& cluster, Dependency& dependency) {
  for (const Dependency::Condition& condition : dependency.conditions) {
    for (const Dependency::Target& target : condition.targets) {
      const std::string& other = target.job.cluster;
      if (other.empty() || other == cluster || contains(slurm::federation_of(cluster), other))
        continue;
      throw BadInput(fmt::format("a job on {} cannot depend on {}, which is on another cluster",
                                 cluster, target.job.to_string()));
    }
  }
}

}  // namespace sdirect
