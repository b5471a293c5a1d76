#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/export.hpp"
#include "sdirect/index_set.hpp"

namespace sdirect {

/// A job on a cluster, or a part of it. At most one of task, tasks and component is set.
struct SDIRECT_API JobId {
  /// Empty for a bare id, which belongs to the client's default clusters.
  std::string cluster{};
  std::uint32_t id = 0;
  std::optional<std::uint32_t> task{};
  IndexSet tasks{};
  std::optional<std::uint32_t> component{};

  /// Reads [CLUSTER:]ID, then _TASK, _[1-9:2,12] or +COMPONENT; or sbatch's ID;CLUSTER.
  /// Throws BadInput.
  static JobId parse(std::string_view text);

  /// Reads references separated by commas or white space, `self`, and sbatch's
  /// "Submitted batch job ..." lines. Throws BadInput.
  static std::vector<JobId> parse_list(std::string_view text);

  /// The job that this process runs in. For an array's task, that task alone. Throws BadInput
  /// outside a job.
  static JobId self();

  /// It names no task or component.
  [[nodiscard]] bool whole() const { return !task && tasks.empty() && !component; }

  /// "alpha:12_7".
  [[nodiscard]] std::string to_string() const;

  bool operator==(const JobId&) const = default;
};

}  // namespace sdirect
