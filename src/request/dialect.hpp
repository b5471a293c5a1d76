#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sdirect {

struct MemoryBinding {
  std::uint16_t type = 0;
  std::optional<std::string> list;
  /// The type in words, such as "verbose,local".
  std::string words;
};

/// How this host's sbatch behaves: by its release, and by the site's configuration.
struct Dialect {
  /// Options, and "option=value" pairs, that this release does not have.
  std::vector<std::string_view> lacks;
  std::string gres_prefix = "gres/";
  /// Between a name and its count in --tres-per-task; absent where CPUs do not go there.
  std::optional<char> tres_separator = '=';

  bool backslash_protects_space = true;
  bool has_export_nil = true;
  bool withholds_token = true;
  bool node_tasks_set_task_count = false;
  bool node_tasks_set_node_count = true;
  bool nodelist_raises_node_count = false;
  bool gpus_raise_cpu_count = true;
  bool implied_tasks_raise_cpu_count = true;
  bool checks_sharing_and_cpus = true;
  bool checks_threads_and_arbitrary = true;
  bool checks_segments = true;
  bool mail_types_add_up = false;
  bool hint_yields_to_sockets = true;
  bool gres_excludes_gpus_per_node = true;
  /// The controller does not add the job's name, open mode and the like to its environment.
  bool exports_job_settings = false;
  bool announces_external_launcher = true;
  bool nodes_make_output_folders = true;

  bool hydra_uses_slurm = true;
  bool step_manager = false;
  bool enforces_gres_binding = false;
  bool one_task_per_sharing = false;
  bool multiple_sharing_gres = false;
  /// PropagateResourceLimits, or if `limits_excepted` PropagateResourceLimitsExcept.
  std::string limits = "ALL";
  bool limits_excepted = false;

  // Grammars that libslurm itself reads. Each gives nothing for text that is not valid.
  std::function<std::optional<std::time_t>(const std::string&)> parse_time;
  std::function<std::vector<std::string>(const std::string&)> expand_hosts;
  std::function<std::optional<std::string>(const std::string&, bool unique)> compress_hosts;
  std::function<std::optional<std::string>(const std::string&, std::optional<std::uint32_t> count)>
      read_host_file;
  std::function<std::optional<MemoryBinding>(const std::string&, std::uint16_t type)>
      parse_memory_binding;
};

}  // namespace sdirect
