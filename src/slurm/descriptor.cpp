#include "slurm/descriptor.hpp"

#include <unistd.h>

#include <array>

namespace sdirect::slurm {
namespace {

struct Word {
  std::string_view name;
  std::uint64_t value;
};

constexpr auto job_flags = std::to_array<Word>({
    {"kill-on-invalid-dep=yes", KILL_INV_DEP},
    {"kill-on-invalid-dep=no", NO_KILL_INV_DEP},
    {"tasks-given", JOB_NTASKS_SET},
    {"cpus-given", JOB_CPUS_SET},
    {"spread-job", SPREAD_JOB},
    {"use-min-nodes", USE_MIN_NODES},
    {"disable-binding", GRES_DISABLE_BIND},
    {"enforce-binding", GRES_ENFORCE_BIND},
#if SDIRECT_SLURM_SINCE(23, 11)
    {"multiple-tasks-per-sharing", GRES_MULT_TASKS_PER_SHARING},
    {"one-task-per-sharing", GRES_ONE_TASK_PER_SHARING},
#endif
#if SDIRECT_SLURM_SINCE(24, 5)
    {"stepmgr", STEPMGR_ENABLED},
#endif
#if SDIRECT_SLURM_SINCE(25, 11)
    {"consolidate-segments", CONSOLIDATE_SEGMENTS},
    {"spread-segments", SPREAD_SEGMENTS},
    {"expedite", EXPEDITED_REQUEUE},
#endif
});

constexpr auto signal_flags = std::to_array<Word>({
    {"signal-batch", KILL_JOB_BATCH},
    {"signal-reservation", KILL_JOB_RESV},
});

constexpr auto mail_events = std::to_array<Word>({
    {"all", MAIL_INVALID_DEPEND | MAIL_JOB_BEGIN | MAIL_JOB_END | MAIL_JOB_FAIL | MAIL_JOB_REQUEUE |
                MAIL_JOB_STAGE_OUT},
    {"begin", MAIL_JOB_BEGIN},
    {"end", MAIL_JOB_END},
    {"fail", MAIL_JOB_FAIL},
    {"requeue", MAIL_JOB_REQUEUE},
    {"invalid_depend", MAIL_INVALID_DEPEND},
    {"stage_out", MAIL_JOB_STAGE_OUT},
    {"array_tasks", MAIL_ARRAY_TASKS},
    {"time_limit", MAIL_JOB_TIME100},
    {"time_limit_90", MAIL_JOB_TIME90},
    {"time_limit_80", MAIL_JOB_TIME80},
    {"time_limit_50", MAIL_JOB_TIME50},
});

constexpr auto profile_kinds = std::to_array<Word>({
    {"none", ACCT_GATHER_PROFILE_NONE},
    {"all", ACCT_GATHER_PROFILE_ALL},
    {"energy", ACCT_GATHER_PROFILE_ENERGY},
    {"lustre", ACCT_GATHER_PROFILE_LUSTRE},
    {"network", ACCT_GATHER_PROFILE_NETWORK},
    {"task", ACCT_GATHER_PROFILE_TASK},
});

constexpr auto sharing_modes = std::to_array<Word>({
    {"exclusive", JOB_SHARED_NONE},
    {"allocation", JOB_SHARED_NONE},
    {"oversubscribe", JOB_SHARED_OK},
    {"user", JOB_SHARED_USER},
    {"mcs", JOB_SHARED_MCS},
#if SDIRECT_SLURM_SINCE(24, 5)
    {"topo", JOB_SHARED_TOPO},
#endif
});

constexpr auto layouts = std::to_array<Word>({
    {"cyclic", SLURM_DIST_CYCLIC},
    {"block", SLURM_DIST_BLOCK},
    {"fcyclic", SLURM_DIST_SOCKCFULL >> 4},
    {"arbitrary", SLURM_DIST_ARBITRARY},
    {"plane", SLURM_DIST_PLANE},
    {"pack", SLURM_DIST_PACK_NODES},
    {"nopack", SLURM_DIST_NO_PACK_NODES},
});

template <class Field>
void add_bits(Field& field, std::span<const Word> table, const JobSpec::Words& words) {
  for (const auto& [name, value] : table) {
    if (words.contains(name)) field = static_cast<Field>(field | value);
  }
}

std::uint32_t number_for(std::span<const Word> table, const std::string& word) {
  std::uint32_t number = 0;
  add_bits(number, table, {word});
  return number;
}

template <class Field, class Value>
void put(Field& field, const std::optional<Value>& value) {
  if (!value) return;
  if constexpr (std::is_same_v<Value, std::string>) {
    field = borrow(*value);
  } else {
    field = static_cast<Field>(*value);
  }
}

void describe_identity(const JobSpec& job, job_desc_msg_t& into) {
  // sbatch's name for a script from standard input.
  static const std::string nameless = "sbatch";
  into.name = borrow(job.name ? *job.name : nameless);
  put(into.account, job.account);
  put(into.clusters, job.clusters);
  put(into.cluster_features, job.cluster_features);
  put(into.partition, job.partition);
  put(into.qos, job.qos);
  put(into.reservation, job.reservation);
  put(into.wckey, job.wckey);
  put(into.comment, job.comment);
  put(into.mcs_label, job.mcs_label);
}

void describe_timing(const JobSpec& job, job_desc_msg_t& into) {
  put(into.array_inx, job.array);
  put(into.dependency, job.dependency);
  put(into.time_limit, job.time_limit_minutes);
  put(into.time_min, job.time_min_minutes);
  put(into.begin_time, job.begin);
  put(into.deadline, job.deadline);
  put(into.delay_boot, job.boot_delay_seconds);
  put(into.nice, job.nice);
  put(into.priority, job.priority);
  put(into.requeue, job.requeue);
  put(into.wait_all_nodes, job.wait_all_nodes);
  put(into.warn_signal, job.warning_signal);
  put(into.warn_time, job.warning_seconds);
  add_bits(into.warn_flags, signal_flags, job.flags);
  if (job.flags.contains("hold")) into.priority = 0;
  if (job.flags.contains("no-kill")) into.kill_on_node_fail = 0;
  if (job.flags.contains("reboot")) into.reboot = 1;
}

void describe_size(const JobSpec& job, job_desc_msg_t& into) {
  into.min_cpus = job.min_cpus;
  put(into.min_nodes, job.min_nodes);
  put(into.max_nodes, job.max_nodes);
  put(into.num_tasks, job.tasks);
  put(into.cpus_per_task, job.cpus_per_task);
  put(into.pn_min_cpus, job.min_node_cpus);
  put(into.sockets_per_node, job.sockets_per_node);
  put(into.cores_per_socket, job.cores_per_socket);
  put(into.threads_per_core, job.threads_per_core);
  put(into.ntasks_per_node, job.tasks_per_node);
  put(into.ntasks_per_socket, job.tasks_per_socket);
  put(into.ntasks_per_core, job.tasks_per_core);
  put(into.ntasks_per_tres, job.tasks_per_gpu);
  put(into.ntasks_per_tres, job.tasks_per_tres);
  put(into.core_spec, job.spare_cores);
  put(into.pn_min_tmp_disk, job.disk);
  put(into.pn_min_memory, job.memory);
  if (job.memory_per_cpu) into.pn_min_memory = *job.memory_per_cpu | MEM_PER_CPU;
  if (job.spare_threads) into.core_spec = *job.spare_threads | CORE_SPEC_THREAD;
  if (job.flags.contains("overcommit")) into.overcommit = 1;
}

void describe_resources(const JobSpec& job, job_desc_msg_t& into) {
  put(into.tres_per_job, job.tres_per_job);
  put(into.tres_per_node, job.tres_per_node);
  put(into.tres_per_socket, job.tres_per_socket);
  put(into.tres_per_task, job.tres_per_task);
  put(into.tres_bind, job.tres_bind);
  put(into.tres_freq, job.tres_frequency);
  put(into.cpus_per_tres, job.cpus_per_tres);
  put(into.mem_per_tres, job.memory_per_tres);
  put(into.licenses, job.licenses);
  put(into.network, job.network);
  put(into.burst_buffer, job.burst_buffer);
}

void describe_placement(const JobSpec& job, job_desc_msg_t& into) {
  put(into.features, job.constraint);
  put(into.prefer, job.prefer);
  put(into.batch_features, job.batch_features);
  put(into.req_nodes, job.nodelist);
  put(into.exc_nodes, job.exclude);
  put(into.req_switch, job.switch_count);
  put(into.plane_size, job.plane_size);
  if (job.switch_wait_seconds != JobSpec::unlimited) put(into.wait4switch, job.switch_wait_seconds);
  into.contiguous = job.flags.contains("contiguous") ? 1 : 0;
  if (job.sharing)
    into.shared = static_cast<std::uint16_t>(number_for(sharing_modes, *job.sharing));
  into.mem_bind_type = job.memory_binding ? job.memory_binding->type : 0;
  if (job.memory_binding) put(into.mem_bind, job.memory_binding->list);

  // Node, socket and core each have four bits.
  const Distribution distribution = job.distribution.value_or(Distribution{});
  into.task_dist = distribution.levels.empty() ? std::uint32_t{SLURM_DIST_UNKNOWN} : 0;
  into.task_dist |= number_for(layouts, distribution.packing);
  for (std::size_t level = 0; level < distribution.levels.size(); ++level) {
    into.task_dist |= number_for(layouts, distribution.levels[level]) << (4 * level);
  }
}

void describe_surroundings(const JobSpec& job, job_desc_msg_t& into) {
  put(into.work_dir, job.work_dir);
  put(into.std_in, job.input);
  put(into.std_out, job.output);
  put(into.std_err, job.error);
  put(into.container, job.container);
  put(into.req_context, job.selinux_context);
  put(into.mail_user, job.mail_user);
  put(into.acctg_freq, job.accounting_frequency);
  if (job.open_mode) into.open_mode = job.open_mode == "a" ? OPEN_MODE_APPEND : OPEN_MODE_TRUNCATE;
  into.mail_type = 0;
  add_bits(into.mail_type, mail_events, job.mail_events);
  into.profile = ACCT_GATHER_PROFILE_NOT_SET;
  add_bits(into.profile, profile_kinds, job.profile);
}

void describe_newer_fields([[maybe_unused]] const JobSpec& job,
                           [[maybe_unused]] job_desc_msg_t& into) {
#if SDIRECT_SLURM_SINCE(23, 2)
  put(into.container_id, job.container_id);
  put(into.extra, job.extra);
  put(into.job_size_str, job.node_counts);
#endif
  // libslurm starts the next two at 0, which would ask for ports and overrule the site.
#if SDIRECT_SLURM_SINCE(24, 5)
  into.resv_port_cnt = job.reserved_ports.value_or(NO_VAL16);
  put(into.segment_size, job.segment_size);
#endif
#if SDIRECT_SLURM_SINCE(24, 11)
  into.oom_kill_step = job.oom_kill_step.value_or(NO_VAL16);
#endif
#if SDIRECT_SLURM_SINCE(26, 5)
  put(into.container_type, job.container_type);
  put(into.mem_update_margin, job.memory_update_margin);
  put(into.mem_update_delay, job.memory_update_minutes);
#endif
}

}  // namespace

Descriptors::Descriptors(const Plan& plan) {
  for (const auto& [name, value] : plan.environment) {
    variables_.emplace_back(name).append("=").append(value);
  }
  for (const std::string& variable : variables_) environment_.push_back(borrow(variable));
  for (const std::string& word : plan.command) command_.push_back(borrow(word));
  environment_.push_back(nullptr);
  command_.push_back(nullptr);

  for (const JobSpec& job : plan.components) {
    job_desc_msg_t& into = jobs.emplace_back();
    slurm_init_job_desc_msg(&into);
    add_bits(into.bitflags, job_flags, job.flags);
    describe_identity(job, into);
    describe_timing(job, into);
    describe_size(job, into);
    describe_resources(job, into);
    describe_placement(job, into);
    describe_surroundings(job, into);
    describe_newer_fields(job, into);
#if !SDIRECT_SLURM_SINCE(23, 2)
    // The controller fills these in, but not in the copy that it passes on in a federation.
    into.user_id = geteuid();
    into.group_id = getegid();
#endif
    into.submit_line = borrow(plan.submit_line);
    into.environment = environment_.data();
    into.env_size = static_cast<std::uint32_t>(variables_.size());
    into.argv = command_.data();
    into.argc = static_cast<std::uint32_t>(plan.command.size());
  }
  jobs.front().script = borrow(plan.script);
}

}  // namespace sdirect::slurm
