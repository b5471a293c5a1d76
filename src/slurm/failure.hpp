#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "sdirect/error.hpp"

namespace sdirect::slurm {

/// Why a libslurm call failed.
struct Failure {
  int code = 0;
  std::vector<std::string> log;

  /// Call it at once after the failed call, inside the gate.
  static Failure last();

  /// No answer came, as opposed to the answer no.
  [[nodiscard]] bool in_transport() const;
  /// The request certainly was not acted on.
  [[nodiscard]] bool never_sent() const;
  /// Slurm's words for the code, and what it logged.
  [[nodiscard]] std::string cause() const;

  /// Throws Unreachable or Refused. `action` completes "cannot ...".
  [[noreturn]] void raise(std::string_view action, const std::string& cluster) const;
};

/// Whether an error says that this process could not prove who it is.
bool is_authentication_failure(const Error& error);

}  // namespace sdirect::slurm
