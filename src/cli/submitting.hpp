#pragma once

// What the commands share that take sbatch's options.

#include <optional>

#include "cli/parser.hpp"

namespace sdirect::cli {

inline constexpr Option sbatch_env_option{"sbatch-env", 0, "fill|override|ignore",
                                          "how SBATCH_* variables count; fill if not given"};
inline constexpr Option help_all_option{"help-all", 0, "", "list all of sbatch's options too"};

inline std::optional<SbatchEnv> sbatch_env_of(const Given& given) {
  const std::optional<std::string> mode = given.value("sbatch-env");
  return mode ? std::optional(parse_sbatch_env(*mode)) : std::nullopt;
}

}  // namespace sdirect::cli
