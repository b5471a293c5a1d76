// The floor for a status command: start libslurm, ask about one job, print its state.

#include <cstdio>

#include "slurm/api.hpp"

int main(int count, char** words) {
  if (count != 2) return 2;
  slurm_init(nullptr);
  job_info_msg_t* jobs = nullptr;
  const auto id = static_cast<std::uint32_t>(std::strtoul(words[1], nullptr, 10));
  if (slurm_load_job(&jobs, sdirect::slurm::job_argument(id), SHOW_ALL | SHOW_LOCAL) != 0) return 1;
  return std::printf("%u\n", jobs->job_array[0].job_state) > 0 ? 0 : 1;
}
