#include "slurm/control.hpp"

#include <csignal>

#include "slurm/api.hpp"
#include "slurm/failure.hpp"
#include "slurm/gate.hpp"

namespace sdirect::slurm {

bool send_cancel(const JobId& job) {
  JobId local = job;
  local.cluster.clear();
  return through_gate(job.cluster, Access::write, {}, [&] {
    if (slurm_kill_job2(local.to_string().c_str(), SIGKILL, 0, nullptr) == SLURM_SUCCESS)
      return true;
    const Failure failure = Failure::last();
    if (failure.code == ESLURM_ALREADY_DONE || failure.code == ESLURM_INVALID_JOB_ID) return false;
    failure.raise("cancel the job", job.cluster);
  });
}

}  // namespace sdirect::slurm
