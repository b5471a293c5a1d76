#include "slurm/decode.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <array>
#include <bit>

#include "model/file_pattern.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/mark.hpp"

namespace sdirect::slurm {
namespace {

struct FlagName {
  std::uint64_t bit;
  std::string_view name;
};

constexpr auto flag_names = std::to_array<FlagName>({
    {JOB_LAUNCH_FAILED, "LAUNCH_FAILED"},
#ifdef JOB_UPDATE_DB
    {JOB_UPDATE_DB, "UPDATE_DB"},
#endif
#ifdef JOB_GETENV_FAILED
    {JOB_GETENV_FAILED, "GETENV_FAILED"},
#endif
    {JOB_REQUEUE, "REQUEUED"},
    {JOB_REQUEUE_HOLD, "REQUEUE_HOLD"},
    {JOB_SPECIAL_EXIT, "SPECIAL_EXIT"},
    {JOB_RESIZING, "RESIZING"},
    {JOB_CONFIGURING, "CONFIGURING"},
    {JOB_COMPLETING, "COMPLETING"},
    {JOB_STOPPED, "STOPPED"},
    {JOB_RECONFIG_FAIL, "RECONFIG_FAIL"},
    {JOB_POWER_UP_NODE, "POWER_UP_NODE"},
    {JOB_REVOKED, "REVOKED"},
    {JOB_REQUEUE_FED, "REQUEUE_FED"},
    {JOB_RESV_DEL_HOLD, "RESV_DEL_HOLD"},
    {JOB_SIGNALING, "SIGNALING"},
    {JOB_STAGE_OUT, "STAGE_OUT"},
#ifdef JOB_EXPEDITING
    {JOB_EXPEDITING, "EXPEDITING"},
#endif
});

// The low byte that stands for an out-of-memory kill; it is no signal.
constexpr std::uint32_t out_of_memory_status = 253;

JobState base_state(std::uint32_t base) {
  switch (base) {
    case JOB_PENDING: return JobState::pending;
    case JOB_RUNNING: return JobState::running;
    case JOB_SUSPENDED: return JobState::suspended;
    case JOB_COMPLETE: return JobState::completed;
    case JOB_CANCELLED: return JobState::cancelled;
    case JOB_FAILED: return JobState::failed;
    case JOB_TIMEOUT: return JobState::timeout;
    case JOB_NODE_FAIL: return JobState::node_fail;
    case JOB_PREEMPTED: return JobState::preempted;
    case JOB_BOOT_FAIL: return JobState::boot_fail;
    case JOB_DEADLINE: return JobState::deadline;
    case JOB_OOM: return JobState::out_of_memory;
    default: return JobState::unknown;
  }
}

void decode_state(std::uint32_t state, JobStatus& status) {
  const std::uint32_t base = state & JOB_STATE_BASE;
  status.state = base_state(base);
  if (status.state == JobState::unknown) status.flags.push_back("STATE_" + std::to_string(base));
  for (std::uint32_t rest = state - base; rest != 0; rest &= rest - 1) {
    const int position = std::countr_zero(rest);
    const auto* known = std::ranges::find(flag_names, 1ULL << position, &FlagName::bit);
    status.flags.push_back(known != flag_names.end() ? std::string(known->name)
                                                     : "FLAG_" + std::to_string(position));
  }
  constexpr std::uint32_t may_run_again =
      JOB_COMPLETING | JOB_REQUEUE | JOB_REQUEUE_FED | JOB_RESIZING | JOB_REVOKED;
  status.finished = base > JOB_SUSPENDED && (state & may_run_again) == 0;
}

/// The signal in a wait status, unless the value is one of Slurm's own stand-ins.
std::optional<int> signal_of(std::uint32_t status) {
  if (status > 0xff || status == out_of_memory_status || !WIFSIGNALED(status)) return std::nullopt;
  return WTERMSIG(status);
}

std::optional<int> exit_code_of(std::uint32_t status) {
  if (status > 0xffff || (status & 0xff) != 0) return std::nullopt;
  return WEXITSTATUS(status);
}

// The controller stores a bare 1, which reads as SIGHUP, for failures of its own.
bool script_reported(const slurm_job_info_t& job) {
#if SDIRECT_SLURM_SINCE(23, 2)
  constexpr auto killed = FAIL_SIGNAL;
#else
  constexpr auto killed = FAIL_LAUNCH;
#endif
  return job.exit_code != 1 || job.state_reason == killed;
}

void decode_ending(const slurm_job_info_t& job, JobStatus& status) {
  const bool node_lost = status.state == JobState::node_fail || status.state == JobState::boot_fail;
  if (!node_lost && script_reported(job)) {
    status.signal = signal_of(job.exit_code);
    status.exit_code = exit_code_of(job.exit_code);
  }
  const auto step_signal = signal_of(job.derived_ec);
  status.derived_exit_code = step_signal ? 128 + *step_signal : exit_code_of(job.derived_ec);
}

std::optional<std::chrono::sys_seconds> time_of(time_t seconds) {
  if (seconds <= 0) return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::seconds(seconds));
}

// A detailed record keeps the whole allocation in an opaque struct, for which libslurm has had no
// accessor since 24.11. So its node list is read by position, in releases where that is known.
std::string detailed_nodelist(const slurm_job_info_t& job) {
  constexpr std::size_t position = SDIRECT_SLURM_SINCE(26, 5) ? 15 : 14;
  constexpr bool layout_known = sizeof(void*) == 8 && !SDIRECT_SLURM_SINCE(26, 6);
  if (!layout_known || job.job_resrcs == nullptr) return {};
  return text_of(reinterpret_cast<char* const*>(job.job_resrcs)[position]);
}

void decode_run(const slurm_job_info_t& job, JobStatus& status) {
  const bool completing = (job.job_state & JOB_COMPLETING) != 0;
  if (status.finished) status.end_time = time_of(job.end_time);
  // A waiting job's start time is a forecast, and its exit code is from an earlier attempt.
  if (status.state == JobState::pending) return;
  std::string nodelist = text_of(job.nodes);
  if (nodelist.empty() && !completing) return;

  status.start_time = time_of(job.start_time);
  // While COMPLETING, the controller lists only the nodes that are still cleaning up.
  if (completing && job.job_resrcs != nullptr) nodelist = detailed_nodelist(job);
  if (!completing || count_hosts(nodelist) == amount_in(view_of(job.tres_alloc_str), "node")) {
    status.nodelist = std::move(nodelist);
  }
  if (status.finished) decode_ending(job, status);
}

/// As it stands in a file's name: an s, and 13 digits of Crockford's base 32.
std::string sluid_of([[maybe_unused]] const slurm_job_info_t& job) {
  std::string text;
#if SDIRECT_SLURM_SINCE(25, 11)
  // Tasks that share a record will each get their own.
  if (job.step_id.sluid == 0 || job.array_task_str != nullptr) return text;
  text = "s";
  for (int shift = 60; shift >= 0; shift -= 5)
    text += "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[(job.step_id.sluid >> shift) % 32];
#endif
  return text;
}

void decode_paths(const slurm_job_info_t& job, JobStatus& status) {
  status.work_dir = text_of(job.work_dir);
  if (job.batch_flag == 0) return;
  const auto canonical = [sluid = sluid_of(job)](const char* pattern) {
    return canonical_pattern(pattern, built_release, sluid);
  };
  status.stdout_path =
      canonical(job.std_out != nullptr ? job.std_out : usual_output(job.array_job_id != 0));
  status.stderr_path = job.std_err != nullptr ? canonical(job.std_err) : status.stdout_path;
}

std::string conditions_of(const slurm_job_info_t& job) {
  constexpr std::string_view usual_mark = "(unfulfilled)";
  std::string conditions;
  std::string_view rest = view_of(job.dependency);
  for (auto at = rest.find(usual_mark); at != std::string_view::npos; at = rest.find(usual_mark)) {
    conditions += rest.substr(0, at);
    rest.remove_prefix(at + usual_mark.size());
  }
  return conditions.append(rest);
}

std::string detail_of(const slurm_job_info_t& job) {
  switch (job.state_reason) {
    case WAIT_DEPENDENCY:
    case WAIT_DEP_INVALID: return conditions_of(job);
    case WAIT_LICENSES: return text_of(job.licenses);
    case WAIT_RESERVATION: return text_of(job.resv_name);
    case WAIT_ARRAY_TASK_LIMIT: return fmt::format("{} may run at once", job.array_max_tasks);
    default: return {};
  }
}

void decode_circumstances(const slurm_job_info_t& job, Record& record) {
  JobStatus& status = record.status;
  if (job.time_limit < NO_VAL) status.time_limit = std::chrono::minutes(job.time_limit);
  status.memory_mib = amount_in(view_of(job.tres_req_str), "mem");
  if (status.state == JobState::pending) {
    // A hold leaves the last forecast standing.
    if (job.priority != 0) status.expected_start = time_of(job.start_time);
    status.detail = detail_of(job);
  }
  if (status.detail.empty() &&
      (status.state == JobState::pending || status.state == JobState::failed ||
       status.state == JobState::timeout))
    status.detail = text_of(job.state_desc);
  if (status.state != JobState::pending || !limit_in_reason(status.reason)) return;
  Demand demand{job.user_id, job.assoc_id, text_of(job.account), text_of(job.qos),
                text_of(job.tres_req_str)};
  if (job.time_limit < NO_VAL) demand.minutes = job.time_min != 0 ? job.time_min : job.time_limit;
  record.demand = std::make_shared<const Demand>(std::move(demand));
}

// The record's own text for these is cut short, so the bitmap is read.
IndexSet unsplit_tasks(const slurm_job_info_t& job) {
  std::vector<std::uint32_t> indices;
  auto* bits = static_cast<bitstr_t*>(job.array_bitmap);
  const std::int64_t size = bits != nullptr ? slurm_bit_size(bits) : 0;
  for (std::int64_t index = 0; index < size; ++index) {
    if (slurm_bit_test(bits, index) != 0) indices.push_back(static_cast<std::uint32_t>(index));
  }
  return IndexSet(std::move(indices));
}

void decode_identity(const slurm_job_info_t& job, Record& record) {
  JobStatus& status = record.status;
  status.job.id = family_number(job);
  status.raw_id = job_number(job);
  if (job.het_job_id != 0) status.job.component = job.het_job_offset;
  if (job.array_job_id == 0) return;

  record.task_count = marked_task_count(job.alloc_sid);
  IndexSet unsplit = unsplit_tasks(job);
  if (unsplit.empty() && job.array_task_id != NO_VAL) {
    status.job.task = job.array_task_id;
    return;
  }
  if (job.array_task_id != NO_VAL) unsplit = unsplit | IndexSet({job.array_task_id});
  record.unsplit = std::move(unsplit);
  status.raw_id.reset();
}

}  // namespace

std::uint32_t family_number(const slurm_job_info_t& job) {
  if (job.array_job_id != 0) return job.array_job_id;
  return job.het_job_id != 0 ? job.het_job_id : job_number(job);
}

std::uint64_t stamp_of(std::uint32_t number, std::uint32_t state, bitstr_t* unsplit) {
  const std::array fields{
      number, state,
      static_cast<std::uint32_t>(unsplit != nullptr ? slurm_bit_set_count(unsplit) : 0)};
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(fields.data()), sizeof fields});
}

Record Decoder::decode(const slurm_job_info_t& job) {
  Record record;
  JobStatus& status = record.status;
  status.source = StatusSource::controller;
  status.job.cluster = cluster_;
  decode_identity(job, record);
  decode_state(job.job_state, status);
  decode_run(job, status);
  decode_paths(job, status);

  status.name = text_of(job.name);
  status.user = users_.of(job.user_id);
  status.partition = text_of(job.partition);
  if (job.state_reason != WAIT_NO_REASON) status.reason = reason_name(job.state_reason);
  if (status.finished && job.exit_code == ESLURMD_IO_ERROR) status.reason = output_failure;
  decode_circumstances(job, record);
  status.restarts = job.restart_cnt;
  status.submit_time = time_of(job.submit_time);
  record.owner = job.user_id;
  record.stamp = stamp_of(job_number(job), job.job_state, job.array_bitmap);
  record.mark = job.alloc_sid;
  record.command = text_of(job.command);
  record.dependency = text_of(job.dependency);
  if ((job.job_state & JOB_REVOKED) != 0)
    record.sibling = to_lower(text_of(job.fed_siblings_active_str));
#if SDIRECT_SLURM_SINCE(23, 2)
  status.failed_node = text_of(job.failed_node);
#endif
#if SDIRECT_SLURM_SINCE(26, 5)
  record.submit_line = text_of(job.submit_line);
#endif
  if (status.start_time) record.batch_host = text_of(job.batch_host);
  return record;
}

}  // namespace sdirect::slurm
