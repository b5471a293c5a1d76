#pragma once

// sbatch's spellings of numbers, sizes and times. Each throws BadInput, saying what it expected.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sdirect/index_set.hpp"

namespace sdirect {

std::int64_t read_integer(std::string_view text, std::int64_t lowest, std::int64_t highest);

/// A number that may end in k or m.
std::uint32_t read_scaled_count(std::string_view text);

std::uint64_t read_mebibytes(std::string_view text);

/// Empty for "unlimited".
std::optional<std::uint32_t> read_seconds(std::string_view text);

/// The value of --array, without its throttle.
IndexSet read_array(std::string_view text);

struct NodeRange {
  std::uint32_t lowest = 1;
  /// 0 for no bound.
  std::uint32_t highest = 0;
  /// The counts that are allowed, if they were listed.
  std::optional<std::string> counts{};
};
NodeRange read_node_range(std::string_view text);

}  // namespace sdirect
