#include "soak/chaos.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

namespace soak {

std::map<std::string, int> restart_daemons(const lab::PrivateCluster& near,
                                           const lab::PrivateCluster& far, unsigned seed,
                                           const std::stop_token& stop) {
  std::mt19937 random(seed);
  const auto pause = [&](int shortest, int longest) {
    std::this_thread::sleep_for(
        std::chrono::milliseconds(std::uniform_int_distribution(shortest, longest)(random)));
  };
  std::array<std::pair<const lab::PrivateCluster*, std::string>, 4> daemons{
      {{&near, "slurmctld"}, {&far, "slurmctld"}, {&near, "slurmdbd"}, {&near, "munged"}}};
  std::map<std::string, int> restarts;
  while (!stop.stop_requested()) {
    std::ranges::shuffle(daemons, random);
    for (const auto& [cluster, daemon] : daemons) {
      if (stop.stop_requested()) break;
      pause(1000, 7000);
      cluster->stop(daemon);
      // Some outages outlast libslurm's own retries.
      pause(100, 3500);
      if (daemon == "slurmctld") cluster->start_controller();
      if (daemon == "slurmdbd") cluster->start_accounting();
      if (daemon == "munged") cluster->start_munge();
      ++restarts[daemon];
    }
  }
  return restarts;
}

void tidy_up(const lab::PrivateCluster& cluster) {
  lab::sh(fmt::format(R"(export SLURM_CONF={}/slurm.conf
sinfo -h -N -t down,drain -o %N | xargs -r -I@ scontrol update node=@ state=resume
squeue -h -r -t pending -o '%i %r' | grep -i held | cut -d ' ' -f 1 | xargs -r -n 1 scontrol release
{})",
                      cluster.folder.native(), lab::hurry_all()));
}

}  // namespace soak
