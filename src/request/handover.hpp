#pragma once

#include "request/plan.hpp"

namespace sdirect {

/// Fills in the arguments, script and environment under which sbatch arrives at the plan's
/// settings. `file_is_clean` says that sbatch can read the script from its own path.
void hand_over(Plan& plan, const Layers& layers, bool file_is_clean);

}  // namespace sdirect
