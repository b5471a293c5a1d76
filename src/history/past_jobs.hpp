#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "history/rows.hpp"
#include "model/record.hpp"

namespace sdirect::history {

/// The jobs that each number has named, oldest first. A task or component also stands under its
/// own number.
using PastJobs = std::unordered_map<std::uint32_t, std::vector<PastJob>>;

/// Sorts rows into jobs, and keeps each part's last attempt. Only the `wanted` numbers are kept.
PastJobs sort_into_jobs(std::vector<Row> rows, const std::string& cluster,
                        const std::unordered_set<std::uint32_t>& wanted);

}  // namespace sdirect::history
