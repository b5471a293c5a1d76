#include "model/summary.hpp"

#include <fmt/format.h>
#include "model/record.hpp"
#include "model/text.hpp"

namespace sdirect {
namespace {

template <class Value>
void keep_lowest(std::optional<Value>& kept, const std::optional<Value>& other) {
  if (other && (!kept || *other < *kept)) kept = other;
}

template <class Value>
void add_to(std::optional<Value>& sum, const std::optional<Value>& other) {
  if (other) sum = sum.value_or(Value{}) + *other;
}

std::string speaking_for_whole(JobStatus part) {
  // Only some callers have expanded them.
  part.stdout_path = part.stderr_path = "";
  if (part.job.task) return fmt::format("task {} {}", *part.job.task, part.explanation());
  if (!part.job.component) return {};
  return fmt::format("component {} {}", *part.job.component, part.explanation());
}

}  // namespace

void Summary::add(const JobStatus& part, std::size_t count) {
  // A part that is still cleaning up may yet be requeued, so it counts as running.
  const bool active = !part.finished && part.state != JobState::pending;
  const JobState state =
      active && part.state != JobState::suspended ? JobState::running : part.state;
  if (count > 0) whole_.counts[state] += count;
  all_finished_ = all_finished_ && part.finished;
  any_active_ = any_active_ || active;
  // The whole is stuck only if every part that waits is.
  if (state == JobState::pending && (!any_pending_ || pending_reason_ == failed_dependency)) {
    pending_reason_ = part.reason;
    pending_detail_ = part.job.task || part.job.component ? speaking_for_whole(part)
                                                          : "the next " + part.explanation();
    whole_.expected_start = part.expected_start;
  }
  any_pending_ = any_pending_ || state == JobState::pending;

  for (const std::string& flag : part.flags) {
    if (!whole_.has_flag(flag)) whole_.flags.push_back(flag);
  }
  const bool never_ran = part.finished && !part.start_time && part.state != JobState::unknown;
  if (part.nodelist.empty()) {
    nodes_whole_ = nodes_whole_ && never_ran;
  } else if (nodelists_.empty() || nodelists_.back() != part.nodelist) {
    nodelists_.push_back(part.nodelist);
  }

  keep_lowest(whole_.submit_time, part.submit_time);
  keep_lowest(whole_.start_time, part.start_time);
  whole_.end_time = std::max(whole_.end_time, part.end_time);
  whole_.restarts = std::max(whole_.restarts, part.restarts);
  whole_.derived_exit_code = std::max(whole_.derived_exit_code, part.derived_exit_code);
  add_to(whole_.usage.elapsed, part.usage.elapsed);
  add_to(whole_.usage.cpu_time, part.usage.cpu_time);
  whole_.usage.peak_memory_bytes =
      std::max(whole_.usage.peak_memory_bytes, part.usage.peak_memory_bytes);
  add_text(part);
  add_outcome(part);
  empty_ = false;
}

void Summary::add_text(const JobStatus& part) {
  if (!part.failed_node.empty()) whole_.failed_node = part.failed_node;
  if (part.source == StatusSource::none) return;
  if (whole_.source != StatusSource::controller) whole_.source = part.source;
  if (!described_) {
    whole_.name = part.name;
    whole_.user = part.user;
    whole_.work_dir = part.work_dir;
    whole_.partition = part.partition;
    whole_.time_limit = part.time_limit;
    described_ = true;
  }
  for (const std::string_view partition : items(part.partition, ",")) {
    if (!contains(items(whole_.partition, ","), partition)) {
      whole_.partition.append(",").append(partition);
    }
  }
}

void Summary::add_outcome(const JobStatus& part) {
  const bool worse = empty_ || part.state > whole_.state;
  const bool went_wrong = part.state > JobState::unknown || part.derived_exit_code > 0;
  if (went_wrong && (worse || (part.state == whole_.state && whole_.detail.empty())))
    whole_.detail = speaking_for_whole(part);
  if (worse) {
    whole_.cancelled_by = part.cancelled_by;
    whole_.state = part.state;
    whole_.reason = part.reason;
    whole_.error = part.error;
  }
  if (const int code = part.shell_code().value_or(-1); code > highest_code_) {
    highest_code_ = code;
    whole_.exit_code = part.exit_code;
    whole_.signal = part.signal;
  }
}

JobStatus Summary::result() const {
  JobStatus whole = whole_;
  whole.finished = all_finished_;
  if (!all_finished_) {
    whole.state = any_active_ ? JobState::running : JobState::pending;
    whole.reason = pending_reason_;
    if (any_pending_ && (whole.detail.empty() || !any_active_)) whole.detail = pending_detail_;
    whole.cancelled_by.clear();
    whole.error.reset();
    whole.end_time.reset();
  }
  if (!all_finished_ || whole.state == JobState::unknown) {
    whole.exit_code.reset();
    whole.signal.reset();
    whole.derived_exit_code.reset();
  }
  return whole;
}

std::vector<std::string> Summary::nodelists() const {
  return nodes_whole_ ? nodelists_ : std::vector<std::string>{};
}

}  // namespace sdirect
