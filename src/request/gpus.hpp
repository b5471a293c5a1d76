#pragma once

#include "request/grammar.hpp"

namespace sdirect {

/// Whether the job asks for GPUs in a way that only select/cons_tres takes.
bool needs_gpu_scheduling(const Settings& settings);

/// Replaces the --gpus* options by the equal --gres. Throws BadInput, naming the option to add,
/// if the request does not settle how many GPUs a node needs.
void rewrite_gpus_as_gres(Settings& settings, const Grammar& grammar);

}  // namespace sdirect
