#include "slurm/sbatch_dialect.hpp"

#include "model/text.hpp"
#include "slurm/api.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/site.hpp"

namespace sdirect::slurm {
namespace {

constexpr bool since(int year, int month) { return SDIRECT_SLURM_SINCE(year, month); }

std::vector<std::string_view> list_what_is_lacking() {
  std::vector<std::string_view> lacks;
  const auto unless = [&](bool present, std::initializer_list<std::string_view> names) {
    if (!present) lacks.insert(lacks.end(), names);
  };
  unless(since(23, 2), {"container-id", "extra", "tres-per-task", "nodes=list"});
  unless(since(23, 11),
         {"tres-bind", "gres-flags=multiple-tasks-per-sharing", "gres-flags=one-task-per-sharing"});
  unless(since(24, 5), {"resv-ports", "segment", "stepmgr", "exclusive=topo"});
  unless(!since(24, 5), {"power"});
  unless(since(24, 11), {"oom-kill-step"});
  unless(since(25, 5), {"external"});
  unless(!since(25, 5), {"get-user-env="});
  unless(since(25, 11),
         {"consolidate-segments", "resources", "spread-segments", "requeue=expedite"});
  unless(since(26, 5), {"container-type", "mem-update", "exclusive=allocation"});
  return lacks;
}

void add_release(Dialect& dialect) {
  dialect.lacks = list_what_is_lacking();
  dialect.gres_prefix = since(23, 11) ? "gres/" : "gres:";
  dialect.tres_separator = since(24, 5) ? '=' : ':';
  if (!since(23, 11)) dialect.tres_separator.reset();
  dialect.backslash_protects_space = since(24, 5);
  dialect.has_export_nil = since(23, 2);
  dialect.withholds_token = since(26, 5);
  dialect.node_tasks_set_task_count = !since(23, 2);
  dialect.node_tasks_set_node_count = since(23, 11);
  dialect.nodelist_raises_node_count = !since(23, 2);
  dialect.gpus_raise_cpu_count = since(24, 5);
  dialect.implied_tasks_raise_cpu_count = since(25, 5);
  dialect.checks_sharing_and_cpus = since(23, 2);
  dialect.checks_threads_and_arbitrary = since(23, 2);
  dialect.mail_types_add_up = !since(25, 5);
  dialect.checks_segments = since(25, 11);
  dialect.hint_yields_to_sockets = since(25, 11);
  dialect.gres_excludes_gpus_per_node = since(26, 5);
  dialect.exports_job_settings = !since(24, 11);
  dialect.announces_external_launcher = since(23, 11);
  dialect.nodes_make_output_folders = since(23, 2);
}

void add_configuration(Dialect& dialect) {
  const auto selected = [](std::uint64_t parameter) {
    return (slurm_conf.select_type_param & parameter) != 0;
  };
#if defined(SELECT_ENFORCE_BINDING_GRES)
  dialect.enforces_gres_binding = selected(SELECT_ENFORCE_BINDING_GRES);
  dialect.one_task_per_sharing = selected(SELECT_ONE_TASK_PER_SHARING_GRES);
  dialect.multiple_sharing_gres = selected(SELECT_MULTIPLE_SHARING_GRES_PJ);
#elif defined(ENFORCE_BINDING_GRES)
  dialect.enforces_gres_binding = selected(ENFORCE_BINDING_GRES);
  dialect.one_task_per_sharing = selected(ONE_TASK_PER_SHARING_GRES);
  dialect.multiple_sharing_gres = selected(MULTIPLE_SHARING_GRES_PJ);
#else
  static_cast<void>(selected);
#endif
  dialect.hydra_uses_slurm =
      !has_text(text_of(slurm_conf.mpi_params), "disable_slurm_hydra_bootstrap");
  dialect.step_manager = has_text(text_of(slurm_conf.slurmctld_params), "enable_stepmgr");
  dialect.limits_excepted = slurm_conf.propagate_rlimits_except != nullptr;
  dialect.limits = text_of(dialect.limits_excepted ? slurm_conf.propagate_rlimits_except
                                                   : slurm_conf.propagate_rlimits);
}

std::optional<std::time_t> parse_time(const std::string& text) {
  return through_gate(no_cluster, Access::read, {}, [&]() -> std::optional<std::time_t> {
    const std::time_t time = slurm_parse_time(text.c_str(), 0);
    if (time == 0) return std::nullopt;
    return time;
  });
}

std::optional<std::string> read_host_file(const std::string& path,
                                          std::optional<std::uint32_t> count) {
  return through_gate(no_cluster, Access::read, {}, [&]() -> std::optional<std::string> {
    const Owned<char, release_malloced> hosts(
        slurm_read_hostfile(path.c_str(), static_cast<int>(count.value_or(NO_VAL))));
    if (!hosts) return std::nullopt;
    return hosts.get();
  });
}

std::optional<MemoryBinding> parse_memory_binding(const std::string& text, std::uint16_t earlier) {
  // For this word libslurm would print to standard output.
  if (has_text(to_lower(text), "help")) return std::nullopt;
  return through_gate(no_cluster, Access::read, {}, [&]() -> std::optional<MemoryBinding> {
    auto type = static_cast<mem_bind_type_t>(earlier);
    OwnedText list;
    if (slurm_verify_mem_bind(text.c_str(), Receive(list), &type) != SLURM_SUCCESS)
      return std::nullopt;
    const OwnedText words(slurm_xstr_mem_bind_type(type));
    return MemoryBinding{static_cast<std::uint16_t>(type),
                         list ? std::optional<std::string>(list.get()) : std::nullopt,
                         text_of(words.get())};
  });
}

Dialect make_dialect() {
  site();
  Dialect dialect;
  add_release(dialect);
  add_configuration(dialect);
  dialect.parse_time = parse_time;
  dialect.expand_hosts = expand_hosts;
  dialect.compress_hosts = compress_hosts;
  dialect.read_host_file = read_host_file;
  dialect.parse_memory_binding = parse_memory_binding;
  return dialect;
}

}  // namespace

std::span<const std::string_view> release_lacks() {
  static const std::vector<std::string_view> lacks = list_what_is_lacking();
  return lacks;
}

const Dialect& dialect() {
  static const Dialect made = make_dialect();
  return made;
}

}  // namespace sdirect::slurm
