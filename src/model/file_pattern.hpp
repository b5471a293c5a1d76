#pragma once

#include <string>
#include <string_view>

#include "sdirect/job_status.hpp"

namespace sdirect {

/// The path that Slurm makes of a batch job's output pattern. Empty if the pattern needs
/// something that is not known yet, such as a waiting task's own job number.
std::string expand_file_pattern(std::string_view pattern, const JobStatus& job,
                                std::string_view batch_host);

}  // namespace sdirect
