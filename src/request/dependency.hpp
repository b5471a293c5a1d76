#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sdirect/job_id.hpp"

namespace sdirect {

/// The value of --dependency, with its jobs read as references.
struct Dependency {
  struct Target {
    JobId job;
    /// The "+5" of after:12+5.
    std::string delay;
  };
  struct Condition {
    /// Empty for a bare list of jobs.
    std::string type;
    std::vector<Target> targets;
  };

  std::vector<Condition> conditions;
  /// One condition is enough. Slurm takes a single ? anywhere to mean that.
  bool any = false;
  /// Slurm would not take it as it was written.
  bool changed = false;

  /// Throws BadInput.
  static Dependency parse(std::string_view text);

  /// As the controller takes it: without cluster names.
  [[nodiscard]] std::string to_string() const;
};

}  // namespace sdirect
