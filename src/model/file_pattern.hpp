#pragma once

// The patterns of a batch job's output files. Releases read them differently, so a record keeps
// them in a canonical form, in which each % starts a field or is doubled.

#include <string>
#include <string_view>

#include "sdirect/job_status.hpp"

namespace sdirect {

/// What a pattern means to a node of a release, such as 2411. `sluid` is the attempt's unique id,
/// where the release has one.
std::string canonical_pattern(std::string_view pattern, int release, std::string_view sluid = {});

/// Where the script runs. What is not known is empty.
struct BatchHost {
  std::string_view node{};
  /// The machine's own name, which older releases use in place of the node's.
  std::string_view machine{};
};

/// The path for a canonical pattern. Empty if it needs something that is not known yet, such as a
/// waiting task's own job number.
std::string expand_file_pattern(std::string_view pattern, const JobStatus& job,
                                const BatchHost& host = {});

bool needs_machine_name(std::string_view pattern);
/// Whether each job gets a file of its own, and each task of an array.
bool differs_by_job(std::string_view pattern);
bool differs_by_task(std::string_view pattern);

}  // namespace sdirect
