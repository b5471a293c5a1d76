#pragma once

#include <array>
#include <span>

#include "cli/parser.hpp"

namespace sdirect::cli {

/// What every command that waits takes.
inline constexpr auto waiting_options = std::to_array<Option>({
    {"timeout", 0, "DURATION", "give up after so long, such as 90s or 1h30m"},
    {"max-pending", 0, "DURATION", "give up if a job stays pending for so long"},
    {"interval", 0, "DURATION", "poll at a fixed gap"},
    {"cancel-on-exit", 0, "", "cancel the jobs on a time-out or signal"},
});

/// The time-out counts from this call. Throws UsageError.
WaitOptions wait_options(const Given& given);

/// Throws UsageError if one of them is given to a command that waits only with the `flag`.
void refuse_waiting_options(const Given& given, std::string_view flag);

std::string_view why_it_ended(WaitEnd end);

/// After a wait that was cut short, cancels or names the jobs that are left.
void leave(Client& client, WaitEnd end, std::span<const JobStatus> jobs, const Given& given);

/// Waits, with a progress bar on a terminal unless it is `quiet`, and then leaves.
WaitResult wait_or_leave(Client& client, std::span<const JobId> jobs, const Given& given,
                         WaitOptions options, bool quiet = false);

/// Waits, reports, and gives the exit code.
int wait_and_report(Client& client, std::span<const JobId> jobs, const Given& given,
                    const WaitOptions& options, bool quiet = false);

/// Says on standard error why the job is no success.
void complain(const JobStatus& status);

}  // namespace sdirect::cli
