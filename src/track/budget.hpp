#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace sdirect {

/// How many requests a process may spend on tracking at one cluster: about half of Slurm's default
/// rate limit, which all of a user's programs share.
class Budget {
 public:
  using Time = std::chrono::steady_clock::time_point;
  static constexpr int capacity = 15;
  static constexpr std::chrono::seconds refill{1};

  /// When `requests` will be there to spend.
  [[nodiscard]] Time available(std::size_t requests) const {
    return full_at_ - (refill * (capacity - std::min(static_cast<int>(requests), capacity)));
  }

  /// Requests that did not wait their turn leave the budget empty, but not in debt.
  void spend(std::size_t requests, Time now) {
    full_at_ = std::min(std::max(full_at_, now) + (refill * static_cast<int>(requests)),
                        now + (refill * capacity));
  }

 private:
  Time full_at_{};
};

}  // namespace sdirect
