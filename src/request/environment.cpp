#include "request/environment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "model/text.hpp"

namespace sdirect {
namespace {

// Slurm sets these only for a job that asks for the thing, so in a job that does not, srun would
// take an enclosing job's value for its own.
constexpr auto enclosing_job_prefixes = std::to_array<std::string_view>({
    "SLURM_ARBITRARY_NODELIST",
    "SLURM_ARRAY_",
    "SLURM_CPU_BIND",
    "SLURM_CPUS_PER_",
    "SLURM_DIST",
    "SLURM_GPU",
    "SLURM_HET_",
    "SLURM_JOB_",
    "SLURM_JOBID",
    "SLURM_MEM_BIND",
    "SLURM_MEM_PER_",
    "SLURM_NPROCS",
    "SLURM_NTASKS",
    "SLURM_OVERCOMMIT",
    "SLURM_PACK_",
    "SLURM_PMI",
    "SLURM_PTY_",
    "SLURM_RESTART_COUNT",
    "SLURM_SRUN_COMM_",
    "SLURM_STEP",
    "SLURM_THREADS_PER_CORE",
    "SLURM_TRES_",
    "SLURM_WORKING_CLUSTER",
});

bool describes_enclosing_job(std::string_view name) {
  return (name.starts_with("SLURM_") &&
          (has_text(name, "_HET_GROUP_") || has_text(name, "_PACK_GROUP_"))) ||
         std::ranges::any_of(enclosing_job_prefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

template <class Value>
void set_if(Environment& environment, const std::string& name, const std::optional<Value>& value) {
  if (value) environment[name] = fmt::format("{}", *value);
}

void add_limits(Environment& environment, const JobSpec& job, const Dialect& dialect,
                const Caller& caller) {
  const std::string list = job.propagate.value_or(dialect.limits);
  const bool excepted = !job.propagate && dialect.limits_excepted;
  const std::vector<std::string_view> names = items(list, ", \t");
  for (const auto& [name, limit] : caller.limits) {
    const bool listed = list == "ALL" || contains(names, name) || contains(names, "RLIMIT_" + name);
    // The U tells the node that the user asked, so that it reports a limit that it cannot set.
    if (listed != excepted) {
      environment["SLURM_RLIMIT_" + name] = fmt::format("{}{}", job.propagate ? "U" : "", limit);
    }
  }
}

/// What sbatch puts in its own environment before it applies --export.
void add_submission(Environment& environment, const JobSpec& job, const Dialect& dialect,
                    const Caller& caller) {
  environment["SLURM_SUBMIT_DIR"] = caller.directory;
  environment["SLURM_SUBMIT_HOST"] = caller.host;
  environment["SLURM_PRIO_PROCESS"] = std::to_string(caller.priority);
  environment.emplace("SLURM_UMASK", fmt::format("0{:03o}", caller.umask));
  if (!job.flags.contains("get-user-env")) add_limits(environment, job, dialect, caller);
  if (to_lower(job.export_list.value_or("all")) != "all") {
    environment.emplace("SLURM_EXPORT_ENV", job.export_list.value_or(""));
  }
  if (job.container) environment.emplace("SLURM_CONTAINER", *job.container);
  if (job.container_id) environment.emplace("SLURM_CONTAINER_ID", *job.container_id);
  if (job.container_type) environment.emplace("SLURM_CONTAINER_TYPE", *job.container_type);
  set_if(environment, "SLURM_JOB_DEPENDENCY", job.dependency);
  set_if(environment, "SLURM_HINT", job.hint);
  if (!dialect.exports_job_settings) return;

  set_if(environment, "SLURM_JOB_NAME", job.name);
  set_if(environment, "SLURM_OPEN_MODE", job.open_mode);
  set_if(environment, "SLURM_ACCTG_FREQ", job.accounting_frequency);
  std::vector<std::string> profile(job.profile.begin(), job.profile.end());
  if (job.profile.contains("all")) profile = {"energy", "lustre", "network", "task"};
  for (std::string& kind : profile) kind[0] = static_cast<char>(kind[0] - 'a' + 'A');
  if (!profile.empty()) environment["SLURM_PROFILE"] = fmt::format("{}", fmt::join(profile, ","));
}

/// The items of an export list. A comma inside quotes divides nothing, and the quotes stay
/// unless they enclose the whole item.
std::vector<std::string_view> export_items(std::string_view list) {
  std::vector<std::string_view> found;
  bool in_single = false;
  bool in_double = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char letter = at < list.size() ? list[at] : ',';
    in_single = in_single != (letter == '\'');
    in_double = in_double != (letter == '"');
    if (at < list.size() && (letter != ',' || in_single || in_double)) continue;
    std::string_view item = list.substr(start, at - start);
    if (item.size() > 1 && contains("'\"", item.front()) && item.back() == item.front()) {
      item = item.substr(1, item.size() - 2);
    }
    found.push_back(item);
    start = at + 1;
  }
  return found;
}

Environment exported(const JobSpec& job, Environment available, const Dialect& dialect) {
  if (!job.export_list && dialect.withholds_token) available.erase("SLURM_JWT");
  const std::string mode = to_lower(job.export_list.value_or("all"));
  if (mode == "all") return available;

  Environment chosen;
  const bool nil = mode == "nil" && dialect.has_export_nil;
  const std::string list = nil || mode == "none" ? "" : job.export_list.value_or("");
  for (const std::string_view item : export_items(list)) {
    const auto [name, value] = cut(item, '=');
    if (value && !name.empty()) {
      chosen[std::string(name)] = *value;
    } else if (to_lower(item) == "all") {
      for (const auto& [each, text] : available) chosen[each] = text;
    } else {
      set_if(chosen, std::string(item), value_of(available, item));
    }
  }
  for (const auto& [name, value] : available) {
    if (name.starts_with("SLURM") || name.starts_with("_SLURM_SPANK_OPTION_")) chosen[name] = value;
  }
  if (!nil) chosen["SLURM_GET_USER_ENV"] = "1";
  return chosen;
}

void add_memory_binding(Environment& variables, const MemoryBinding& binding,
                        const Caller& caller) {
  if (binding.type == 0) return;
  const auto unless_set = [&](const std::string& name, std::string_view given, std::string value) {
    if (!caller.environment.contains(given)) variables[name] = std::move(value);
  };
  unless_set("SLURM_MEM_BIND", "SBATCH_MEM_BIND",
             binding.words + (binding.list ? ":" + *binding.list : ""));
  unless_set("SLURM_MEM_BIND_VERBOSE", "SLURM_MEM_BIND_VERBOSE",
             has_text(binding.words, "verbose") ? "verbose" : "quiet");
  if (has_text(binding.words, "sort"))
    unless_set("SLURM_MEM_BIND_SORT", "SLURM_MEM_BIND_SORT", "sort");
}

/// The options that srun inherits from one component.
Environment step_defaults(const JobSpec& job, const Dialect& dialect, const Caller& caller) {
  Environment variables;
  set_if(variables, "SLURM_NTASKS", job.tasks);
  set_if(variables, "SLURM_NPROCS", job.tasks);
  set_if(variables, "SLURM_CPUS_PER_TASK", job.cpus_per_task);
  set_if(variables, "SLURM_NTASKS_PER_NODE", job.tasks_per_node);
  set_if(variables, "SLURM_NTASKS_PER_SOCKET", job.tasks_per_socket);
  set_if(variables, "SLURM_NTASKS_PER_CORE", job.tasks_per_core);
  set_if(variables, "SLURM_NTASKS_PER_TRES", job.tasks_per_tres);
  if (!job.tasks_per_tres) set_if(variables, "SLURM_NTASKS_PER_GPU", job.tasks_per_gpu);
  set_if(variables, "SLURM_THREADS_PER_CORE", job.threads_per_core);
  set_if(variables, "SLURM_CPUS_PER_GPU", job.cpus_per_gpu);
  set_if(variables, "SLURM_MEM_PER_GPU", job.memory_per_gpu);
  set_if(variables, "SLURM_GPUS", job.gpus);
  set_if(variables, "SLURM_GPUS_PER_NODE", job.gpus_per_node);
  set_if(variables, "SLURM_GPUS_PER_SOCKET", job.gpus_per_socket);
  set_if(variables, "SLURM_GPU_FREQ", job.gpu_frequency);
  if (dialect.tres_separator) {
    set_if(variables, "SLURM_TRES_PER_TASK", job.tres_per_task);
    set_if(variables, "SLURM_TRES_BIND", job.tres_bind);
  } else {
    set_if(variables, "SLURM_GPUS_PER_TASK", job.gpus_per_task);
    set_if(variables, "SLURM_GPU_BIND", job.gpu_bind);
  }
  if (job.memory_binding) add_memory_binding(variables, *job.memory_binding, caller);
  if (job.distribution) {
    const auto& [levels, packing] = *job.distribution;
    variables["SLURM_DISTRIBUTION"] = fmt::format(
        "{}{}{}", fmt::join(levels, ":"), levels.empty() || packing.empty() ? "" : ",", packing);
    if (contains(levels, "plane")) set_if(variables, "SLURM_DIST_PLANESIZE", job.plane_size);
  }
  return variables;
}

void announce_external_launcher(Environment& environment, const Dialect& dialect,
                                const Caller& caller) {
  constexpr const char* flag = "--external-launcher";
  environment.emplace("OMPI_MCA_plm_slurm_args", flag);
  environment.emplace("PRTE_MCA_plm_slurm_args", flag);
  for (const auto& [bootstrap, arguments] :
       {std::pair{"HYDRA_BOOTSTRAP", "HYDRA_LAUNCHER_EXTRA_ARGS"},
        std::pair{"I_MPI_HYDRA_BOOTSTRAP", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"}}) {
    const auto chosen = value_of(caller.environment, bootstrap);
    if (chosen ? chosen == "slurm" : dialect.hydra_uses_slurm) {
      environment.emplace(bootstrap, "slurm");
      environment.emplace(arguments, flag);
    }
  }
}

}  // namespace

Environment inheritable_variables(const Environment& caller, std::string_view cluster) {
  Environment inherited = caller;
  if (inherited.contains("SLURM_JOB_ID")) {
    std::erase_if(inherited,
                  [](const auto& entry) { return describes_enclosing_job(entry.first); });
  }
  if (const auto named = inherited.find("SLURM_CLUSTERS"); named != inherited.end()) {
    named->second = cluster;
  }
  return inherited;
}

Environment job_environment(std::span<const JobSpec> components, Environment inherited,
                            const Dialect& dialect, const Caller& caller) {
  const JobSpec& leader = components.front();
  add_submission(inherited, leader, dialect, caller);
  Environment environment = exported(leader, std::move(inherited), dialect);
  if (leader.flags.contains("get-user-env")) environment["SLURM_GET_USER_ENV"] = "1";
  if (leader.distribution && contains(leader.distribution->levels, "arbitrary")) {
    set_if(environment, "SLURM_ARBITRARY_NODELIST", leader.nodelist);
  }
  if (dialect.announces_external_launcher) announce_external_launcher(environment, dialect, caller);

  for (std::size_t at = 0; at < components.size(); ++at) {
    for (const auto& [name, value] : step_defaults(components[at], dialect, caller)) {
      if (components.size() == 1) {
        environment[name] = value;
      } else {
        environment[fmt::format("{}_HET_GROUP_{}", name, at)] = value;
        environment[fmt::format("{}_PACK_GROUP_{}", name, at)] = value;
      }
    }
  }
  return environment;
}

}  // namespace sdirect
