#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "sdirect/job_id.hpp"
#include "system/files.hpp"
#include "system/process.hpp"
#include "system/variable.hpp"

namespace sdirect {
namespace {

// umask() reads the mask only by changing it, which another thread could see.
unsigned current_umask() {
  const std::string status = read_file("/proc/self/status", 1 << 20);
  const std::string_view label = "\nUmask:\t";
  const auto at = status.find(label);
  if (at == std::string::npos) throw Error(ErrorKind::configuration, "the kernel gives no umask");
  return static_cast<unsigned>(std::stoul(status.substr(at + label.size()), nullptr, 8));
}

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char* const* entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const auto [name, value] = cut(*entry, '=');
    if (value) environment.emplace(name, *value);
  }
  return environment;
}

Caller current_caller() {
  Caller caller;
  caller.environment = current_environment();
  std::error_code error;
  caller.directory = std::filesystem::current_path(error);
  if (error) throw BadInput("cannot find the current folder: " + error.message());
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  caller.host = host.data();
  caller.umask = current_umask();
  caller.priority = getpriority(PRIO_PROCESS, 0);

  for (const auto& [name, resource] : {std::pair{"CPU", RLIMIT_CPU},
                                       {"FSIZE", RLIMIT_FSIZE},
                                       {"DATA", RLIMIT_DATA},
                                       {"STACK", RLIMIT_STACK},
                                       {"CORE", RLIMIT_CORE},
                                       {"RSS", RLIMIT_RSS},
                                       {"NPROC", RLIMIT_NPROC},
                                       {"NOFILE", RLIMIT_NOFILE},
                                       {"MEMLOCK", RLIMIT_MEMLOCK},
                                       {"AS", RLIMIT_AS}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) caller.limits[name] = limit.rlim_cur;
  }
  return caller;
}

JobId JobId::self() {
  const std::string number = variable("SLURM_JOB_ID");
  if (number.empty()) throw BadInput("'self' works only inside a job: SLURM_JOB_ID is not set");
  // A task's own number names it alone, except for the task that carries the array's number.
  const bool carries_array_id = number == variable("SLURM_ARRAY_JOB_ID");
  JobId job = parse(carries_array_id ? number + "_" + variable("SLURM_ARRAY_TASK_ID") : number);
  job.cluster = to_lower(variable("SLURM_CLUSTER_NAME"));
  return job;
}

}  // namespace sdirect
