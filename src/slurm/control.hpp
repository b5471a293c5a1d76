#pragma once

#include "sdirect/job_id.hpp"

namespace sdirect::slurm {

/// Cancels in one request. Returns false if Slurm says that the job, or some task of a range, is
/// over or unknown, which it also says of some spellings that it did not act on. Throws Error.
bool send_cancel(const JobId& job);

}  // namespace sdirect::slurm
