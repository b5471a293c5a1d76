#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_set>

#include "sdirect/control.hpp"
#include "sdirect/job_id.hpp"

namespace sdirect::slurm {

// Each is one request, and throws Error if it is refused or fails.

/// Returns false if Slurm says that the job, or some task of a range, is over or unknown, which it
/// also says of some spellings that it did not act on.
bool send_cancel(const JobId& job);

/// Gives the jobs that were cancelled without a complaint. One request since Slurm 24.05.
std::unordered_set<std::uint32_t> send_cancels(const std::string& cluster,
                                               std::span<const std::uint32_t> ids);

void send_signal(const JobId& job, int signal, SignalTarget target);

/// Tasks that have ended are passed over.
void send_hold(const JobId& job, bool held);

/// Tasks that are waiting are passed over.
void send_requeue(const JobId& job);

}  // namespace sdirect::slurm
