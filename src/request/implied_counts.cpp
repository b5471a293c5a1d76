// Numbers of tasks, nodes and CPUs that follow from a job's generic resources. The controller
// works them out too, but only after it has sized the job, so sbatch sends them.

#include <fmt/format.h>

#include <map>

#include "model/text.hpp"
#include "request/build.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

/// What is asked of one resource, such as "gpu" or "gpu:a100". 0 is for not asked.
struct Demand {
  std::uint64_t job = 0;
  std::uint64_t node = 0;
  std::uint64_t socket = 0;
  std::uint64_t task = 0;
};
using Demands = std::map<std::string, Demand, std::less<>>;

bool is_gpu(std::string_view name) { return cut(name, ':').head == "gpu"; }

void collect(Demands& demands, const JobSpec::Text& list, std::uint64_t Demand::* scope) {
  const std::string text = list.value_or("");
  for (const std::string_view item : items(text, ",")) {
    if (!item.starts_with("gres")) continue;
    const Resource resource(item.substr(5));
    // A count with a unit is left to the controller.
    if (const auto count = to_number<std::uint32_t>(resource.count); count > 0U) {
      demands[resource.name].*scope = count.value_or(0);
    }
  }
}

std::uint64_t total_of(const Demand& demand, const JobSpec& job) {
  const std::uint64_t nodes = job.min_nodes.value_or(1);
  std::uint64_t sockets = nodes * job.sockets_per_node.value_or(1);
  if (!job.min_nodes && job.tasks && job.tasks_per_socket) {
    sockets = (*job.tasks + *job.tasks_per_socket - 1) / *job.tasks_per_socket;
  }
  return std::max({demand.job, demand.node * nodes, demand.socket * sockets,
                   demand.task * job.tasks.value_or(1)});
}

/// Sets a count to whole / part, or checks that it is that already.
template <class Number>
void settle(std::optional<Number>& count, std::uint64_t whole, std::uint64_t part,
            std::string_view what) {
  if (whole == 0 || part == 0) return;
  if (whole % part != 0 || count.value_or(static_cast<Number>(whole / part)) != whole / part) {
    throw BadInput(
        fmt::format("the job's GPUs or other resources, {} in groups of {}, do not fit "
                    "its number of {}",
                    whole, part, what));
  }
  count = static_cast<Number>(whole / part);
}

void fit_nodes(const Demand& demand, std::uint64_t total, JobSpec& job) {
  JobSpec::Count nodes;
  settle(nodes, demand.job, demand.node, "nodes");
  const std::uint64_t most = nodes.value_or(total);
  if (most == 0) return;
  if (most < job.min_nodes.value_or(0) || (nodes && job.max_nodes && nodes > job.max_nodes)) {
    throw BadInput(fmt::format("the job's {} GPUs or other resources do not fit --nodes", total));
  }
  if (nodes) job.min_nodes = job.max_nodes = nodes;
  if (job.max_nodes > most) job.max_nodes = static_cast<std::uint32_t>(most);
}

void fit_counts(std::string_view name, const Demand& demand, JobSpec& job) {
  if (demand.socket != 0 && !job.sockets_per_node) {
    throw BadInput("--gpus-per-socket needs --sockets-per-node");
  }
  settle(job.sockets_per_node, demand.node, demand.socket, "sockets on a node");
  settle(job.tasks, demand.job, demand.task, "tasks");
  if (demand.task != 0 && !job.tasks) {
    throw BadInput(fmt::format("a number of {} for each task needs --ntasks{}", name,
                               is_gpu(name) ? " or --gpus" : ""));
  }
  settle(job.tasks_per_node, demand.node, demand.task, "tasks on a node");
  settle(job.tasks_per_socket, demand.socket, demand.task, "tasks on a socket");
  if (name == "gpu" && job.cpus_per_gpu) {
    settle(job.cpus_per_task, demand.task * *job.cpus_per_gpu, 1, "CPUs for a task");
  }
  fit_nodes(demand, demand.job != 0 ? demand.job : demand.task * job.tasks.value_or(0), job);
}

void imply_task_count(JobSpec& job, JobSpec::Small per_gpu) {
  const bool fixed_nodes = job.min_nodes && job.min_nodes == job.max_nodes;
  if (job.tasks || !fixed_nodes || (!job.tres_per_task && !per_gpu)) return;
  const JobSpec::Small each = per_gpu ? per_gpu : job.tasks_per_node;
  if (each || !job.cpus_per_task) job.tasks = job.min_nodes.value_or(0) * each.value_or(1);
}

}  // namespace

void imply_counts(JobSpec& job, const Dialect& dialect) {
  if (job.cpus_per_gpu && job.cpus_per_task) {
    throw BadInput("--cpus-per-gpu and --cpus-per-task exclude each other");
  }
  const JobSpec::Small tasks_per_gpu = job.tasks_per_tres ? job.tasks_per_tres : job.tasks_per_gpu;
  imply_task_count(job, tasks_per_gpu);

  Demands demands;
  collect(demands, job.tres_per_job, &Demand::job);
  collect(demands, job.tres_per_node, &Demand::node);
  collect(demands, job.tres_per_socket, &Demand::socket);
  collect(demands, job.tres_per_task, &Demand::task);
  std::uint64_t gpus = 0;
  for (const auto& [name, demand] : demands) gpus += is_gpu(name) ? total_of(demand, job) : 0;

  if (tasks_per_gpu && gpus != 0) {
    job.tasks = static_cast<std::uint32_t>(gpus * *tasks_per_gpu);
  } else if (tasks_per_gpu && (!job.tasks || job.tasks >= tasks_per_gpu)) {
    if (!job.tasks || *job.tasks % *tasks_per_gpu != 0) {
      throw BadInput("--ntasks-per-gpu needs GPUs, or an --ntasks that it divides");
    }
    demands["gpu"].job = gpus = *job.tasks / *tasks_per_gpu;
  }
  for (const auto& [name, demand] : demands) fit_counts(name, demand, job);

  std::uint64_t cpus = job.min_cpus;
  if (dialect.gpus_raise_cpu_count) cpus = std::max(cpus, gpus * job.cpus_per_gpu.value_or(0));
  if (dialect.implied_tasks_raise_cpu_count && !demands.empty()) {
    cpus = std::max(cpus, std::uint64_t{job.tasks.value_or(0)} * job.cpus_per_task.value_or(0));
  }
  job.min_cpus = static_cast<std::uint32_t>(cpus);
}

}  // namespace sdirect
