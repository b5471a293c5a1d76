#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/dialect.hpp"

namespace sdirect::slurm {

/// Dialect::lacks, which needs no configuration.
std::span<const std::string_view> release_lacks();

const Dialect& dialect();

/// The plugins that this host's sbatch would load.
struct SubmitPlugins {
  std::vector<std::string> cli_filters;
  std::vector<std::string> spank;
};

/// Reads the host's files on each call. Throws Error if they cannot be read.
SubmitPlugins submit_plugins();

}  // namespace sdirect::slurm
