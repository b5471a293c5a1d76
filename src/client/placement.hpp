#pragma once

#include <span>
#include <vector>

#include "client/session.hpp"
#include "slurm/gate.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// A ledger for each job, on its cluster. Only a bare id that may belong to several costs requests.
std::vector<Ledger> open_ledgers(Session& session, std::span<const JobId> jobs,
                                 const slurm::Limit& limit = {});

/// For jobs that all name their cluster.
std::vector<Ledger> open_ledgers(std::span<const JobId> jobs);

}  // namespace sdirect
