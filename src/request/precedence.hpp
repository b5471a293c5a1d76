#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/grammar.hpp"
#include "sdirect/job_request.hpp"

namespace sdirect {

/// The value by which a variable or a default turns off an option that takes no value.
inline constexpr std::string_view switched_off{"\0", 1};

/// The settings that SBATCH_* variables, SLURM_CLUSTERS and SLURM_HINT make.
Settings read_variables(const Environment& environment, const Grammar& grammar,
                        const Dialect& dialect);

/// Puts `above` over `below`, where it replaces the same options and those that they exclude.
void overlay_defaults(Settings& below, const Settings& above);

struct Layers {
  Settings defaults;
  Settings variables;
  /// One for each component, and at least one.
  std::vector<Settings> directives;
  std::vector<Settings> flags;
};

struct Resolution {
  std::vector<Settings> components;
  /// What the caller wrote and then wrote over. sbatch still checks these.
  Settings superseded;
  /// Variables that sbatch would obey, and sdirect does not.
  std::vector<std::string> overruled;
  std::vector<std::string> notes;
};

/// Decides which settings hold. Throws BadInput if two that exclude each other are equally strong.
Resolution resolve(const Layers& layers, SbatchEnv mode, const Dialect& dialect);

/// Drops the variables that a shell set up for other clusters than `target` would lend to it.
void drop_foreign_variables(Settings& variables, std::string_view target, Resolution& report);

}  // namespace sdirect
