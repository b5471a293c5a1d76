#include "sdirect/job_status.hpp"

#include <cctype>
#include <span>
#include "model/text.hpp"

namespace sdirect {

std::string_view to_string(JobState state) {
  switch (state) {
    case JobState::pending: return "PENDING";
    case JobState::suspended: return "SUSPENDED";
    case JobState::running: return "RUNNING";
    case JobState::completed: return "COMPLETED";
    case JobState::cancelled: return "CANCELLED";
    case JobState::preempted: return "PREEMPTED";
    case JobState::deadline: return "DEADLINE";
    case JobState::timeout: return "TIMEOUT";
    case JobState::failed: return "FAILED";
    case JobState::out_of_memory: return "OUT_OF_MEMORY";
    case JobState::boot_fail: return "BOOT_FAIL";
    case JobState::node_fail: return "NODE_FAIL";
    case JobState::unknown: break;
  }
  return "UNKNOWN";
}

std::optional<JobState> parse_state(std::string_view name) {
  const auto same = [](unsigned char typed, char letter) { return std::toupper(typed) == letter; };
  for (auto number = 0; number <= static_cast<int>(JobState::node_fail); ++number) {
    const auto state = static_cast<JobState>(number);
    if (std::ranges::equal(name, to_string(state), same)) return state;
  }
  return std::nullopt;
}

bool JobStatus::succeeded() const {
  return finished && state == JobState::completed && exit_code == 0;
}

std::optional<int> JobStatus::shell_code() const {
  if (!finished || state == JobState::unknown) return std::nullopt;
  if (succeeded()) return 0;
  if (signal) return 128 + *signal;
  return std::max(exit_code.value_or(1), 1);
}

std::optional<bool> JobStatus::active() const {
  if (finished || !error) return !finished;
  const bool no_record =
      error->kind == ErrorKind::not_found || error->kind == ErrorKind::incomplete;
  return no_record && source == StatusSource::none ? std::optional(false) : std::nullopt;
}

IndexSet JobStatus::tasks_that(const std::function<bool(const JobStatus&)>& test) const {
  std::vector<std::uint32_t> indices;
  for (const JobStatus& task : job.task ? std::span(this, 1) : std::span(tasks)) {
    if (!test(task)) continue;
    if (task.job.task) indices.push_back(*task.job.task);
    indices.insert(indices.end(), task.job.tasks.begin(), task.job.tasks.end());
  }
  return IndexSet(std::move(indices));
}

IndexSet JobStatus::failed_tasks() const {
  return tasks_that([](const JobStatus& task) { return task.shell_code().value_or(0) != 0; });
}

bool JobStatus::has_flag(std::string_view flag) const { return contains(flags, flag); }

}  // namespace sdirect
