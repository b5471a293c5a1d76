#include <fmt/format.h>

#include "model/record.hpp"
#include "model/text.hpp"
#include "sdirect/job_status.hpp"

namespace sdirect {
namespace {

std::string state_in_words(const JobStatus& status) {
  switch (status.state) {
    case JobState::deadline: return "missed its deadline";
    case JobState::timeout: return "reached its time limit";
    case JobState::out_of_memory: return "ran out of memory";
    case JobState::boot_fail: return "lost a node that did not boot";
    case JobState::node_fail: return "lost a node";
    case JobState::unknown: return "is in a state that this build does not know";
    default: return to_lower(to_string(status.state));
  }
}

std::string counts_in_words(const JobStatus& status) {
  std::string text;
  for (const auto& [state, count] : status.counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, to_lower(to_string(state)));
  }
  return text;
}

}  // namespace

std::string JobStatus::explanation() const {
  if (error) return error->message;
  if (!counts.empty()) return "tasks: " + counts_in_words(*this);

  std::string text = state_in_words(*this);
  if (state > JobState::running && !finished) return text + ", and Slurm is still cleaning up";
  if (reason == output_failure) {
    const bool one_file = stdout_path == stderr_path;
    return fmt::format("failed to start: its node could not open {}{}{}",
                       stdout_path.empty() ? "its output file" : stdout_path,
                       one_file ? "" : " or ", one_file ? "" : stderr_path);
  }
  if (signal) {
    return fmt::format("{}{} by signal {}", text,
                       state == JobState::failed ? ": killed" : ", ended", *signal);
  }
  if (exit_code.value_or(0) != 0) return fmt::format("{} with exit code {}", text, *exit_code);
  if (finished && !start_time) text += " before it started";
  if (!reason.empty() && (state == JobState::pending || state == JobState::failed)) {
    text += fmt::format(" ({})", reason);
  }
  return text;
}

}  // namespace sdirect
