#pragma once

#include <string>

#include "sdirect/export.hpp"

namespace sdirect {

SDIRECT_API std::string version();

/// The Slurm version that this build belongs to, such as "24.11.5".
SDIRECT_API std::string slurm_version();

}  // namespace sdirect
