#pragma once

#include <stop_token>

namespace sdirect::cli {

/// From now on SIGINT, SIGTERM and SIGHUP request a stop, so that no job's id is lost to them. A
/// second one ends the process at once. Call it before any other thread starts.
std::stop_token catch_interrupts();

/// If a signal was caught, ends the process by it, as the shell expects.
void end_if_interrupted();

}  // namespace sdirect::cli
