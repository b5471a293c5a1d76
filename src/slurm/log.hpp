#pragma once

#include <string>
#include <vector>

namespace sdirect::slurm {

/// Turns libslurm's messages, all but the fatal ones, away from standard error.
void capture_log();

/// The messages since the last call. A refusal's explanation comes only this way. Call it inside
/// the gate.
std::vector<std::string> take_log();

}  // namespace sdirect::slurm
