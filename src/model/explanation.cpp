#include <fmt/format.h>

#include <array>
#include <ctime>

#include "model/limits.hpp"
#include "model/record.hpp"
#include "model/resources.hpp"
#include "model/signal_names.hpp"
#include "model/text.hpp"
#include "sdirect/duration.hpp"
#include "sdirect/job_status.hpp"

namespace sdirect {
namespace {

struct Wording {
  std::string_view reason;
  std::string_view words;
};

constexpr auto waits = std::to_array<Wording>({
    {"", "waits to be scheduled"},
    {"JobHeldUser", "is held until it is released"},
    {"Priority", "waits behind jobs of higher priority"},
    {"Resources", "waits for resources that are in use"},
    {"Dependency", "waits for other jobs"},
    {failed_dependency, "will never start, as a dependency has failed"},
    {"BeginTime", "waits for its begin time"},
    {"JobArrayTaskLimit", "waits for other tasks of its array"},
    {"JobHeldAdmin", "is held until an administrator releases it"},
    {"JobHoldMaxRequeue", "is held, as it has failed to launch too often"},
    {"Licenses", "waits for licences that are in use"},
    {"Reservation", "waits for its reservation"},
    {"ReservationDeleted", "is held, as its reservation was deleted"},
    {"ReservationInvalid", "cannot use its reservation"},
    {"ReqNodeNotAvail", "waits for nodes that are down, drained or reserved"},
    {"NodeDown", "waits for nodes that are down, drained or reserved"},
    {"PartitionDown", "waits for its partition, which is down"},
    {"PartitionInactive", "waits for its partition, which is inactive"},
    {"BadConstraints", "cannot start, as no nodes have what it asks for"},
    {"Constraints", "waits for nodes that have its features"},
    {"InvalidAccount", "cannot start, as its account is not valid"},
    {"InvalidQOS", "cannot start, as its QOS is not valid"},
    {"AccountNotAllowed", "cannot start, as its partition does not take its account"},
    {"QOSNotAllowed", "cannot start, as its partition does not take its QOS"},
    {"QOSUsageThreshold", "waits, as its fair share is below its QOS's threshold"},
    {"Cleaning", "waits for its last attempt to be cleaned up"},
    {"Prolog", "waits for the site's prolog"},
    {"SchedDefer", "waits to be scheduled"},
    {"FedJobLock", "waits for another cluster of the federation"},
    {"MpiPortsBusy", "waits for ports that are in use"},
    {"MaxPoweredUpNodes", "waits for nodes that are powered down"},
    {"BurstBufferResources", "waits for burst buffer space"},
    {"BurstBufferStageIn", "waits for its files to be staged in"},
});

std::string local_time(std::chrono::sys_seconds time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm local{};
  std::array<char, 64> text{};
  localtime_r(&seconds, &local);
  return {text.data(), std::strftime(text.data(), text.size(), "%F %R %Z", &local)};
}

std::string with_detail(std::string text, const JobStatus& status) {
  if (!status.detail.empty()) text.append(" (").append(status.detail).append(")");
  return text;
}

std::string why_it_waits(const JobStatus& status) {
  const auto* known = std::ranges::find(waits, status.reason, &Wording::reason);
  if (known != waits.end()) return with_detail(std::string(known->words), status);
  if (!limit_in_reason(status.reason)) return with_detail("waits: " + status.reason, status);
  if (status.detail.empty()) return fmt::format("is kept back by a limit ({})", status.reason);
  return "is kept back: " + status.detail;
}

std::string waiting(const JobStatus& status) {
  std::string text = why_it_waits(status);
  if (status.restarts > 0) text.insert(0, "was requeued, and ");
  if (status.expected_start) text += "; expected to start at " + local_time(*status.expected_start);
  return text;
}

std::string running(const JobStatus& status) {
  if (status.has_flag("CONFIGURING")) return "waits for its nodes to get ready";
  if (status.reason == "Prolog") return "waits for the site's prolog";
  return status.restarts > 0 ? "is running again, after a requeue" : "is running";
}

std::string failure(const JobStatus& status) {
  if (status.reason == output_failure) {
    const bool one_file = status.stdout_path == status.stderr_path;
    return fmt::format("failed to start: its node could not open {}{}{}",
                       status.stdout_path.empty() ? "its output file" : status.stdout_path,
                       one_file ? "" : " or ", one_file ? "" : status.stderr_path);
  }
  if (status.signal) return "was killed by " + signal_in_words(*status.signal);
  if (const int code = status.exit_code.value_or(0); code > 0)
    return fmt::format("failed with exit code {}", code);
  if (!status.finished) return "failed";
  const std::string& cause = status.detail.empty() ? status.reason : status.detail;
  return fmt::format("failed{}{}", status.start_time ? "" : " before it started",
                     cause.empty() ? "" : " (" + cause + ")");
}

std::string cancellation(const JobStatus& status) {
  std::string text = "was cancelled";
  if (!status.cancelled_by.empty()) text += " by " + status.cancelled_by;
  if (status.finished && !status.start_time) text += " before it started";
  if (status.reason == failed_dependency) text += ", after a dependency had failed";
  return text;
}

std::string ending(const JobStatus& status) {
  using enum JobState;
  switch (status.state) {
    case completed:
      if (status.derived_exit_code.value_or(0) == 0) return "completed";
      return fmt::format("completed, but one of its steps failed with code {}",
                         status.derived_exit_code.value_or(0));
    case failed: return failure(status);
    case cancelled: return cancellation(status);
    case preempted: return "was preempted by a job of higher priority";
    case deadline: return "could not end by its deadline";
    case timeout:
      if (!status.detail.empty()) return with_detail("ran out of time", status);
      return "reached its time limit" +
             (status.time_limit ? " of " + format_duration(*status.time_limit) : "");
    case out_of_memory:
      if (status.memory_mib.value_or(0) == 0) return "ran out of memory";
      return "ran out of memory; it asked for " +
             amount_in_words(status.memory_mib.value_or(0), "mem");
    case boot_fail: return "lost a node that did not boot";
    case node_fail:
      return status.failed_node.empty() ? "lost a node that failed"
                                        : "lost its node " + status.failed_node + ", which failed";
    default: return "is in a state that this build does not know";
  }
}

std::string of_array(const JobStatus& status) {
  std::string text;
  // The worst first, so that a line that is cut short still has it.
  for (const auto& [state, count] : status.counts)
    text.insert(
        0, fmt::format("{} {}{}", count, to_lower(to_string(state)), text.empty() ? "" : ", "));
  if (status.detail.empty() && !status.cancelled_by.empty())
    return text + " (by " + status.cancelled_by + ")";
  return status.detail.empty() ? text : text + "; " + status.detail;
}

}  // namespace

std::string JobStatus::explanation() const {
  if (error) return error->message;
  if (!counts.empty()) return of_array(*this);
  if (!components.empty() && !detail.empty()) return detail;
  if (state == JobState::pending) return waiting(*this);
  if (state == JobState::running) return running(*this);
  if (state == JobState::suspended) return "is suspended";
  return finished ? ending(*this) : ending(*this) + ", and Slurm is still cleaning up";
}

}  // namespace sdirect
