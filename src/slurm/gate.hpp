#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

namespace sdirect::slurm {

/// When a caller stops waiting for a call.
struct Limit {
  std::optional<std::chrono::steady_clock::time_point> deadline{};
  std::stop_token stop{};
};

/// Thrown when the limit comes before the answer. The call itself may still go on.
struct Abandoned : std::exception {};

enum class Access : std::uint8_t {
  /// May be refused at once while the cluster is backed off.
  read,
  /// The same, for a reply that names its cluster. It may go to a remembered address, so it must
  /// call confirm_cluster().
  checked_read,
  /// Always tried.
  write,
};

/// Names no cluster, for calls that talk to no controller.
inline const std::string no_cluster;

/// Runs `call` alone in libslurm, with `cluster` selected. With a limit it runs on the gate's
/// thread and may outlive the caller, so it must own all that it uses.
void pass_gate(const std::string& cluster, Access access, const Limit& limit,
               std::function<void()> call);

template <class Call>
auto through_gate(const std::string& cluster, Access access, const Limit& limit, Call call) {
  auto result = std::make_shared<decltype(call())>();
  pass_gate(cluster, access, limit, [result, call = std::move(call)] { *result = call(); });
  return std::move(*result);
}

}  // namespace sdirect::slurm
