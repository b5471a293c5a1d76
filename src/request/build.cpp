#include "request/build.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "request/grammar.hpp"

namespace sdirect {
namespace {

void read_setting(const Setting& setting, JobSpec& job, const Dialect& dialect,
                  const Caller& caller, std::vector<std::string>& notes) {
  const Option& option = *setting.option;
  const std::string value = setting.value.value_or("");
  try {
    if (contains(value, '\0')) throw BadInput("a value cannot hold a NUL byte");
    if (option.read != nullptr) option.read({option.name, value, job, dialect, caller, notes});
  } catch (const BadInput& error) {
    const std::string_view pasted = pasted_character(value);
    throw BadInput(fmt::format("{}: {}{}{}", setting.describe(), error.what(),
                               pasted.empty() ? "" : "; it has ", pasted));
  }
}

void apply_hint(JobSpec& job) {
  const std::string hints = to_lower(job.hint.value_or(""));
  for (const std::string_view hint : items(hints, ",")) {
    job.threads_per_core = 1;
    if (hint == "compute_bound") job.sockets_per_node = job.cores_per_socket = std::nullopt;
    if (hint == "memory_bound") job.cores_per_socket = 1;
    if (hint == "multithread") {
      job.threads_per_core.reset();
      job.tasks_per_core = 0xffff;
    }
  }
}

void settle_paths(JobSpec& job, const Caller& caller) {
  const auto anchor = [](JobSpec::Text& path, const std::string& folder) {
    if (path && !path->starts_with('/')) path = folder + "/" + *path;
  };
  anchor(job.work_dir, caller.directory);
  const std::string folder = job.work_dir.value_or(caller.directory);
  job.work_dir = folder;
  job.input = job.input.value_or("none");
  for (JobSpec::Text* path : {&job.input, &job.output, &job.error}) {
    if (to_lower(path->value_or("")) == "none") *path = "/dev/null";
    anchor(*path, folder);
  }
}

void check_combinations(const JobSpec& job, const Dialect& dialect) {
  if (job.deadline && job.deadline < job.begin) throw BadInput("--deadline is before --begin");
  if (job.reserved_ports && !job.flags.contains("stepmgr") && !dialect.step_manager) {
    throw BadInput("--resv-ports needs --stepmgr");
  }
  if (job.tasks_per_gpu && job.tasks_per_tres && job.tasks_per_gpu != job.tasks_per_tres) {
    throw BadInput("--ntasks-per-gpu and --ntasks-per-tres disagree");
  }
  if (dialect.checks_threads_and_arbitrary && job.threads_per_core &&
      job.threads_per_core < job.tasks_per_core) {
    throw BadInput("--ntasks-per-core is above --threads-per-core");
  }
}

}  // namespace

void check_values(const Settings& settings, const Dialect& dialect, const Caller& caller) {
  std::vector<std::string> notes;
  for (const Setting& setting : settings) {
    JobSpec job;
    read_setting(setting, job, dialect, caller, notes);
  }
}

JobSpec build_job(const Settings& settings, const std::string& default_name, const Dialect& dialect,
                  const Caller& caller, std::vector<std::string>& notes) {
  JobSpec job;
  for (const Setting& setting : settings) read_setting(setting, job, dialect, caller, notes);
  if (!job.name && !default_name.empty()) job.name = default_name;
  if (job.resources) job.licenses = (job.licenses ? *job.licenses + "," : "") + *job.resources;
  apply_hint(job);
  check_combinations(job, dialect);
  settle_paths(job, caller);
  settle_resources(job, settings, dialect);
  settle_shape(job, dialect, caller, notes);
  if (job.tasks) job.flags.emplace("tasks-given");
  if (job.cpus_per_task) job.flags.emplace("cpus-given");
  return job;
}

}  // namespace sdirect
