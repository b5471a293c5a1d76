#pragma once

// Why a pending job may wait for ever.

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/record.hpp"

namespace sdirect {

/// Whether a job with this reason waits until someone acts, and not just for its turn.
bool needs_attention(std::string_view reason);

/// The jobs that can never start, each with the one up its chain whose dependency has failed.
/// Slurm marks only that one.
std::unordered_map<std::uint32_t, std::uint32_t> blocked_jobs(std::span<const Record> records);

/// The jobs that these wait for, but that are not among them.
std::vector<std::uint32_t> unlisted_dependencies(std::span<const Record> records);

}  // namespace sdirect
