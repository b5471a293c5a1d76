#pragma once

#include <stop_token>

namespace sdirect::cli {

/// From now on SIGINT, SIGTERM and SIGHUP request a stop, so that no job's id is lost to them. A
/// second one ends the process at once. Call it before any other thread starts.
std::stop_token catch_interrupts();

/// The second signal requests this stop first, and leaves the process a moment to clean up.
std::stop_token catch_second_interrupt();

/// If a signal was caught, ends the process by it, as the shell expects.
void end_if_interrupted();

[[noreturn]] void end_by(int signal);

/// Ends the process as soon as nobody reads its pipe, and not only at its next write. Call
/// catch_interrupts() first.
void end_with_reader();

}  // namespace sdirect::cli
