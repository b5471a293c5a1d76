#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace sdirect::slurm {

// A submission's session id is the one field that comes back in the job's record and belongs to
// no user. sdirect puts a mark there: a bit that no real session id has, a serial number by which
// a submission is found again, and for an array its task count, which the controller forgets.

namespace mark_layout {
inline constexpr std::uint32_t ours = 1U << 30U;
inline constexpr std::uint32_t array = 1U << 29U;
inline constexpr unsigned count_bits = 17;
inline constexpr std::uint32_t count_mask = (1U << count_bits) - 1;
}  // namespace mark_layout

/// `task_count` is 0 for a job that is no array.
constexpr std::uint32_t make_mark(std::uint32_t serial, std::size_t task_count) {
  using namespace mark_layout;
  if (task_count == 0 || task_count > count_mask) return ours | (serial % array);
  return ours | array | ((serial << count_bits) % array) | static_cast<std::uint32_t>(task_count);
}

constexpr std::optional<std::size_t> marked_task_count(std::uint32_t mark) {
  using namespace mark_layout;
  if (mark - (mark % array) != (ours | array)) return std::nullopt;
  return mark & count_mask;
}

}  // namespace sdirect::slurm
