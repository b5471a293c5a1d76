// Times sdirect beside Slurm's own commands and a bare libslurm program, on the lab's clusters.

#include <cstdlib>
#include "bench/groups.hpp"
#include "model/text.hpp"
#include "sdirect/version.hpp"

int main(int count, char** words) try {
  using namespace bench;
  const lab::Words chosen(words + 1, words + count);
  const lab::Workspace workspace;
  lab::write("job.sh", "#!/bin/sh\n#SBATCH --time=5 --output=/dev/null\ntrue\n");
  // Copies, as installed programs are: a file fresh from the linker is slower to map.
  const std::string path = lab::must("mkdir bin; cp " COMMAND_FOLDER "/sdirect " TEST_FOLDER
                                     "/bare bin; echo $PWD/bin:$PATH");
  setenv("PATH", path.c_str(), 1);
  fmt::print("Slurm {}. Ratios are to the first line of each group.\n", sdirect::slurm_version());
  // The later ones leave long queues behind.
  const std::vector<std::pair<std::string, void (*)()>> groups{
      {"ending", ending},    {"status", one_status}, {"logs", large_log},    {"array", large_array},
      {"queue", long_queue}, {"watch", watching},    {"submit", submitting}, {"cancel", cancelling},
      {"nodes", many_nodes}, {"growth", growth}};
  for (const std::string& name : chosen) {
    if (std::ranges::none_of(groups, [&](const auto& group) { return group.first == name; })) {
      throw std::runtime_error("there is no benchmark " + name);
    }
  }
  for (const auto& [name, run] : groups) {
    if (chosen.empty() ? name != "growth" : sdirect::contains(chosen, name)) run();
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "benchmarks: %s\n", error.what()));
  return 1;
}
