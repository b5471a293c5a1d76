#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/command.hpp"
#include "cli/parser.hpp"

namespace sdirect::cli {

/// What every command that waits takes.
struct WaitFlags {
  std::optional<std::string> timeout;
  std::optional<std::string> max_pending;
  std::optional<std::string> interval;
  bool cancel_on_exit = false;
  bool json = false;

  void add_to(Parser& parser);

  /// Throws UsageError if one is given to a command that will not wait.
  void require_wait(bool waits) const;

  /// The time-out counts from this call. Throws UsageError.
  [[nodiscard]] WaitOptions options() const;
};

/// Waits. If that is cut short, it cancels or names the jobs that are left.
WaitResult wait_or_leave(Client& client, std::span<const JobId> jobs, const WaitFlags& flags,
                         const WaitOptions& options);

/// Waits, reports, and gives the exit code.
int wait_and_report(Client& client, std::span<const JobId> jobs, const WaitFlags& flags,
                    const WaitOptions& options);

}  // namespace sdirect::cli
