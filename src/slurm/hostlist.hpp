#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/record.hpp"

namespace sdirect::slurm {

// These touch none of libslurm's shared state, so they do not wait at the gate.

/// Each host of "n[1-4]", in order and with repeats. Empty if the text is not a host list.
std::vector<std::string> expand_hosts(const std::string& nodelist);

std::size_t count_hosts(const std::string& nodelist);

/// The short form; sorted if `unique`. Empty if the text is not a host list.
std::optional<std::string> compress_hosts(const std::string& nodelist, bool unique);

/// Each host of the lists, once. A lone list keeps its order; several are sorted.
Hosts merge_hosts(std::span<const std::string> nodelists);

}  // namespace sdirect::slurm
