#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace sdirect::slurm {

/// Where a controller can call this process.
struct PushAddress {
  std::string host;
  std::uint16_t port = 0;
};

/// Starts the process's one listener if need be. Empty if it cannot listen or the selected
/// cluster has no route. Call it inside the gate.
std::optional<PushAddress> push_address();

/// A controller's call. It does not say which controller made it.
struct Push {
  std::uint32_t raw_id = 0;
  /// Text from `scontrol notify`; without it, the job is ending.
  std::optional<std::string> message{};
};

/// Whether any controller has been able to call this process.
bool push_has_arrived();

/// Reads the pushes that arrive after it was made. Each reader sees all of them.
class PushReader {
 public:
  PushReader();

  /// Also reads what an older reader would.
  void rewind_to(const PushReader& other) { next_ = std::min(next_, other.next_); }

  /// Sleeps until there is a push, the time comes or a stop is requested.
  std::vector<Push> wait(std::chrono::steady_clock::time_point until, const std::stop_token& stop);

 private:
  std::uint64_t next_;
};

}  // namespace sdirect::slurm
