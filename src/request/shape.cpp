#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"
#include "request/build.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

bool laid_out_as(const JobSpec& job, std::string_view method) {
  return job.distribution && contains(job.distribution->levels, method);
}

bool fixed_node_count(const JobSpec& job) {
  return !job.max_nodes || job.max_nodes == job.min_nodes;
}

std::uint32_t product(std::uint32_t one, std::uint32_t other) {
  const std::uint64_t result = std::uint64_t{one} * other;
  if (result > 0x7ffffffe)
    throw BadInput("the job asks for more tasks or CPUs than Slurm can count");
  return static_cast<std::uint32_t>(result);
}

std::string hosts_in_file(const std::string& path, JobSpec::Count count, const Dialect& dialect) {
  auto hosts = dialect.read_host_file(path, count);
  if (!hosts) {
    throw BadInput(fmt::format("cannot read {} from {}",
                               count ? fmt::format("{} hosts", *count) : "hosts", quote(path)));
  }
  return *hosts;
}

std::string compress(const std::string& hosts, bool unique, const Dialect& dialect) {
  auto compressed = dialect.compress_hosts(hosts, unique);
  if (!compressed) throw BadInput(quote(hosts) + " is no host list such as n[1-4],n7");
  return *compressed;
}

std::uint32_t host_count(const std::string& hosts, bool unique, const Dialect& dialect) {
  return static_cast<std::uint32_t>(dialect.expand_hosts(compress(hosts, unique, dialect)).size());
}

void read_host_files(JobSpec& job, const Dialect& dialect, const Caller& caller) {
  if (job.nodefile) job.nodelist = hosts_in_file(*job.nodefile, std::nullopt, dialect);
  if (const auto file = value_of(caller.environment, "SLURM_HOSTFILE"); file && !job.nodelist) {
    job.nodelist = contains(*file, '/') ? *file : "./" + *file;
    job.distribution =
        Distribution{{"arbitrary"}, job.distribution.value_or(Distribution{}).packing};
  }
  // An arbitrary layout takes a line for each task.
  JobSpec::Count lines = job.tasks;
  if (!lines) lines = job.max_nodes ? job.max_nodes : job.min_nodes;
  if (!laid_out_as(job, "arbitrary")) lines.reset();
  for (JobSpec::Text* hosts : {&job.nodelist, &job.exclude}) {
    if (*hosts && contains(**hosts, '/')) *hosts = hosts_in_file(**hosts, lines, dialect);
  }
}

void count_listed_nodes(JobSpec& job, const Dialect& dialect) {
  if (laid_out_as(job, "arbitrary")) {
    if (!job.nodelist) throw BadInput("--distribution=arbitrary needs --nodelist");
    if (job.min_nodes && dialect.checks_threads_and_arbitrary) {
      throw BadInput("--distribution=arbitrary and --nodes exclude each other");
    }
  }
  // With braces, the controller expands the list.
  if (!job.nodelist || contains(*job.nodelist, '{')) return;
  if (!job.min_nodes || dialect.nodelist_raises_node_count) {
    job.min_nodes = std::max(job.min_nodes.value_or(0), host_count(*job.nodelist, true, dialect));
  }
  if (job.max_nodes && job.max_nodes < job.min_nodes) {
    throw BadInput("--nodelist names more nodes than --nodes allows");
  }
}

void check_planes(const JobSpec& job) {
  const std::uint32_t nodes = job.min_nodes.value_or(1);
  const std::uint32_t tasks = job.tasks.value_or(1);
  if (laid_out_as(job, "plane") && job.plane_size && nodes > 0 &&
      product(nodes - 1, *job.plane_size) >= tasks) {
    throw BadInput("--distribution=plane leaves a node without tasks: raise --ntasks");
  }
}

void check_segments(const JobSpec& job, const Dialect& dialect) {
  const std::uint32_t nodes = job.min_nodes.value_or(1);
  const std::uint32_t segment = job.segment_size.value_or(0);
  const std::uint32_t size = job.node_counts ? job.max_nodes.value_or(nodes) : nodes;
  if (dialect.checks_segments && segment > 0 && size > segment && size % segment != 0) {
    throw BadInput("--segment does not divide --nodes");
  }
}

void fit_nodes_to_tasks(JobSpec& job, std::uint32_t tasks, const Dialect& dialect,
                        std::vector<std::string>& notes) {
  if (job.max_nodes > tasks) job.max_nodes = tasks;
  if (job.min_nodes <= tasks) return;
  notes.push_back(fmt::format("{} tasks cannot fill {} nodes, so the job gets {}, as with sbatch",
                              tasks, job.min_nodes.value_or(0), tasks));
  job.min_nodes = job.max_nodes = tasks;
  if (job.nodelist && dialect.nodelist_raises_node_count) {
    std::vector<std::string> hosts = dialect.expand_hosts(compress(*job.nodelist, true, dialect));
    hosts.resize(std::min<std::size_t>(hosts.size(), tasks));
    job.nodelist = fmt::format("{}", fmt::join(hosts, ","));
  }
}

/// The number of tasks that the CPUs are counted for.
std::uint32_t count_tasks(JobSpec& job, const Dialect& dialect, std::vector<std::string>& notes) {
  if (job.tasks) {
    if (job.min_nodes) fit_nodes_to_tasks(job, *job.tasks, dialect, notes);
    return *job.tasks;
  }
  std::uint32_t tasks = 1;
  if (fixed_node_count(job) && job.tasks_per_node) {
    tasks = product(job.min_nodes.value_or(1), *job.tasks_per_node);
  } else if (fixed_node_count(job) && (job.min_nodes || job.flags.contains("extra-node-info"))) {
    tasks = std::max(job.min_nodes.value_or(1), 1U);
    for (const JobSpec::Small part :
         {job.sockets_per_node, job.cores_per_socket, job.threads_per_core}) {
      if (part) job.tasks = tasks = product(tasks, *part);
    }
  }
  if (!job.tasks && laid_out_as(job, "arbitrary") && job.nodelist &&
      !contains(*job.nodelist, '{')) {
    job.tasks = tasks = host_count(*job.nodelist, dialect.nodelist_raises_node_count, dialect);
  }
  return tasks;
}

void count_cpus(JobSpec& job, std::uint32_t tasks) {
  job.min_node_cpus = std::max(job.min_node_cpus, job.cpus_per_task);
  if (job.flags.contains("overcommit")) {
    job.min_cpus = std::max(job.min_nodes.value_or(1), 1U);
  } else if (job.cpus_per_task) {
    job.min_cpus = product(tasks, *job.cpus_per_task);
  } else {
    job.min_cpus = job.min_nodes == 0U ? 0 : tasks;
  }
}

}  // namespace

void settle_shape(JobSpec& job, const Dialect& dialect, const Caller& caller,
                  std::vector<std::string>& notes) {
  check_segments(job, dialect);
  read_host_files(job, dialect, caller);
  count_listed_nodes(job, dialect);
  if (dialect.node_tasks_set_task_count && job.tasks_per_node && !job.tasks &&
      fixed_node_count(job)) {
    job.tasks = product(job.min_nodes.value_or(1), *job.tasks_per_node);
  }
  check_planes(job);
  count_cpus(job, count_tasks(job, dialect, notes));
  if (dialect.node_tasks_set_node_count && !job.min_nodes && job.tasks && job.tasks_per_node) {
    job.min_nodes = (*job.tasks + *job.tasks_per_node - 1) / *job.tasks_per_node;
  }
  if (job.nodelist) {
    const bool repeats = laid_out_as(job, "arbitrary") && !dialect.nodelist_raises_node_count;
    job.nodelist = compress(*job.nodelist, !repeats, dialect);
  }
}

}  // namespace sdirect
