#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/command.hpp"

namespace sdirect::cli {

/// What every command that waits takes.
struct WaitFlags {
  std::optional<std::string> timeout;
  std::optional<std::string> max_pending;
  std::optional<std::string> interval;
  bool cancel_on_exit = false;
  bool json = false;

  /// The time-out counts from this call. Throws UsageError.
  [[nodiscard]] WaitOptions options() const;
};

/// Waits, reports, and gives the exit code.
int wait_and_report(Client& client, std::span<const JobId> jobs, const WaitFlags& flags,
                    const WaitOptions& options);

}  // namespace sdirect::cli
