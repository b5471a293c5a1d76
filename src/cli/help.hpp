#pragma once

#include <string>

#include "cli/definition.hpp"

namespace sdirect::cli {

inline constexpr std::string_view program_summary = "submit, track and cancel Slurm jobs";
inline constexpr std::string_view job_forms =
    "A JOB is 12, alpha:12, alpha:12_7, alpha:12_[1-9], alpha:12+1, self inside a job, or - to "
    "read them from standard input.";

/// "--time=TIME" or "--nice[=N]".
std::string long_form(const Option& option);

void print_overview();
void print_help(const Command& command, Extent extent);

}  // namespace sdirect::cli
