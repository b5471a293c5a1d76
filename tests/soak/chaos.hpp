#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "support/private_cluster.hpp"

namespace soak {

/// Restarts the daemons in a random order until it is told to stop, and gives how often each was.
/// `near` has the slurmdbd and the munged.
std::map<std::string, int> restart_daemons(const lab::PrivateCluster& near,
                                           const lab::PrivateCluster& far, unsigned seed,
                                           const std::stop_token& stop);

/// Does what an administrator would after an outage: resumes nodes, and lets requeued jobs start.
void tidy_up(const lab::PrivateCluster& cluster);

}  // namespace soak
