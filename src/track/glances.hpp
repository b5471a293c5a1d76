#pragma once

#include <chrono>
#include <cstddef>
#include <unordered_set>

#include "model/record.hpp"

namespace sdirect {

/// Decides, for one cluster, when a glance at the jobs' stamps can stand in for a listing. Stamps
/// leave out reasons and restarts, so listings go on, more rarely the longer nothing changes.
class Glances {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Whether to start the next look with a glance.
  [[nodiscard]] bool worthwhile(Time now) const;

  /// Whether nothing has changed. If not, a listing must follow. `found` may have jobs that are not
  /// `expected`: those are others', unless they are new.
  bool unchanged(const Stamps& expected, const Stamps& found);

  /// Follows each listing, with its number of records.
  void listed(Time now, std::size_t records, bool changed);

  [[nodiscard]] Time last_listing() const { return last_listing_; }

 private:
  Time last_listing_{};
  Time last_change_{};
  std::size_t records_ = 0;
  std::unordered_set<std::uint32_t> others_;
  /// Glances that saved nothing, in a row, and the listings to make before the next is tried.
  unsigned misses_ = 0;
  unsigned rest_ = 0;
};

}  // namespace sdirect
