#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/export.hpp"

namespace sdirect {

enum class Health : std::uint8_t {
  ok,
  /// Everything works, but more slowly or otherwise than one might expect.
  warning,
  problem,
};

/// The enumerator's own name.
SDIRECT_API std::string_view to_string(Health health);

struct Finding {
  /// versions, configuration, authentication, clusters, accounting, plugins, environment or push.
  std::string check;
  Health health = Health::ok;
  std::string message{};
  /// What to do about it. Every warning and problem has one.
  std::string fix{};
};

struct DoctorOptions {
  /// As in ClientOptions. If empty, all that accounting knows.
  std::string clusters{};
  /// Submit a job that does nothing, to see whether the controller can call this process.
  bool push = false;
  /// Then that job is cancelled.
  std::chrono::milliseconds patience = std::chrono::minutes(2);
  std::stop_token stop{};
  /// Gets each finding as it is made.
  std::function<void(const Finding&)> on_finding{};
};

/// Checks all that sdirect depends on. It needs no Client, as that may be what fails.
SDIRECT_API std::vector<Finding> diagnose(const DoctorOptions& options = {});

}  // namespace sdirect
