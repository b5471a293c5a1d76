#pragma once

// Slurm's lists of resources, such as "cpu=4,mem=1.50G,node=1,gres/gpu=2".

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sdirect {

/// Sizes come in MiB.
std::optional<std::uint64_t> amount_in(std::string_view list, std::string_view resource);

/// "4 CPUs", "2G of memory" or "1 gres/gpu". "jobs" and "time", in minutes, count as resources.
std::string amount_in_words(std::uint64_t amount, std::string_view resource);

}  // namespace sdirect
