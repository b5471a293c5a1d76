#pragma once

#include <cstdint>
#include <ctime>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "request/dialect.hpp"

namespace sdirect {

struct Distribution {
  /// Node, socket and core, as far as given; or one of "arbitrary" and "plane".
  std::vector<std::string> levels;
  /// "pack", "nopack" or empty.
  std::string packing;
};

/// One job, or one component, with every option read. What is empty is left to Slurm.
struct JobSpec {
  using Text = std::optional<std::string>;
  using Small = std::optional<std::uint16_t>;
  using Count = std::optional<std::uint32_t>;
  using Mebibytes = std::optional<std::uint64_t>;
  using Words = std::set<std::string, std::less<>>;
  static constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();

  Text name, account, partition, qos, reservation, wckey, comment, extra, mcs_label, clusters;
  Text array, dependency, licenses, resources, network, burst_buffer, accounting_frequency;
  Text constraint, prefer, batch_features, cluster_features, nodelist, nodefile, exclude;
  Text work_dir, input, output, error, open_mode, mail_user;
  Text container, container_id, container_type, selinux_context;
  Text export_list, propagate, hint, sharing, node_counts;
  Text gres, gpus, gpus_per_node, gpus_per_socket, gpus_per_task, gpu_bind, gpu_frequency;

  Count min_nodes, max_nodes, tasks, priority, nice, switch_count;
  Small cpus_per_task, cpus_per_gpu, min_node_cpus, sockets_per_node, cores_per_socket;
  Small threads_per_core, tasks_per_node, tasks_per_socket, tasks_per_core, tasks_per_gpu;
  Small tasks_per_tres, spare_cores, spare_threads, plane_size, segment_size, reserved_ports;
  Small wait_all_nodes, oom_kill_step, warning_signal, warning_seconds;
  Small memory_update_margin, memory_update_minutes;
  Mebibytes memory, memory_per_cpu, memory_per_gpu, disk;
  Count time_limit_minutes, time_min_minutes, boot_delay_seconds, switch_wait_seconds;
  std::optional<std::time_t> begin, deadline;
  std::optional<bool> requeue;
  std::optional<Distribution> distribution;
  std::optional<MemoryBinding> memory_binding;

  /// Options that are simply on, by their names, and the words of --gres-flags and the like.
  Words flags;
  Words mail_events;
  Words profile;

  // Worked out from the rest.
  std::uint32_t min_cpus = 1;
  std::size_t array_size = 0;
  Text tres_per_job, tres_per_node, tres_per_socket, tres_per_task, tres_bind, tres_frequency;
  Text cpus_per_tres, memory_per_tres;
};

}  // namespace sdirect
