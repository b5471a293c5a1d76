// The one table behind flags, #SBATCH lines, SBATCH_* variables, configured defaults and help.

#include <array>

#include "request/option.hpp"
#include "request/readers.hpp"

namespace sdirect {
namespace {

using J = JobSpec;
using enum Option::Trait;

// clang-format off
constexpr auto identity_options = std::to_array<Option>({
  {"job-name", 'J', "NAME", read::text<&J::name>, "the job's name", "SBATCH_JOB_NAME"},
  {"account", 'A', "NAME", read::text<&J::account>, "the account to charge", "SBATCH_ACCOUNT"},
  {"clusters", 'M', "LIST", read::text<&J::clusters>,
   "the cluster; of several, the one that starts it first", "SBATCH_CLUSTERS"},
  {"partition", 'p', "LIST", read::text<&J::partition>,
   "partitions that it may run in", "SBATCH_PARTITION", per_component},
  {"qos", 'q', "NAME", read::text<&J::qos>, "quality of service", "SBATCH_QOS"},
  {"reservation", 0, "NAME", read::text<&J::reservation>,
   "run in this reservation", "SBATCH_RESERVATION"},
  {"wckey", 0, "KEY", read::text<&J::wckey>, "workload characterization key", "SBATCH_WCKEY"},
  {"comment", 0, "TEXT", read::text<&J::comment>, "free text to keep with the job"},
  {"extra", 0, "TEXT", read::text<&J::extra>, "free text, or extra node constraints"},
  {"mcs-label", 0, "LABEL", read::text<&J::mcs_label>, "multi-category security label"},
  {"cluster-constraint", 0, "LIST", read::text<&J::cluster_features>,
   "features that a federated cluster needs", "SBATCH_CLUSTER_CONSTRAINT"},
  {"uid", 0, "USER", nullptr, "run as this user (root only)", "", needs_sbatch},
  {"gid", 0, "GROUP", nullptr, "run with this group (root only)", "", needs_sbatch},
});

constexpr auto timing_options = std::to_array<Option>({
  {"time", 't', "TIME", read::minutes<&J::time_limit_minutes>, "time limit", "SBATCH_TIMELIMIT"},
  {"time-min", 0, "TIME", read::minutes<&J::time_min_minutes>, "shortest limit that will do"},
  {"array", 'a', "INDICES", read::array, "an array, such as 0-99%10", "SBATCH_ARRAY_INX"},
  {"dependency", 'd', "LIST", read::text<&J::dependency>,
   "wait for other jobs, such as afterok:alpha:12"},
  {"kill-on-invalid-dep", 0, "yes|no", read::kill_on_invalid_dependency,
   "cancel it if a dependency fails"},
  {"begin", 'b', "WHEN", read::moment<&J::begin>, "start no sooner"},
  {"deadline", 0, "WHEN", read::moment<&J::deadline>, "drop it if it cannot end by then"},
  {"hold", 'H', "", read::flag, "submit it held"},
  {"nice", 0, "[N]", read::nice, "lower its priority"},
  {"priority", 0, "N|TOP", read::priority, "set its priority (operators only)"},
  {"requeue", 0, "[expedite]", read::requeue, "allow requeues", "SBATCH_REQUEUE"},
  {"no-requeue", 0, "", read::no_requeue, "forbid requeues", "SBATCH_NO_REQUEUE"},
  {"no-kill", 'k', "[off]", read::no_kill, "go on if a node fails", "SBATCH_NO_KILL"},
  {"signal", 0, "SIG[@SECONDS]", read::signal, "warn it before its time limit", "SBATCH_SIGNAL"},
  {"wait-all-nodes", 0, "0|1", read::number<&J::wait_all_nodes, 0, 1>,
   "start only when all nodes are ready", "SBATCH_WAIT_ALL_NODES"},
  {"reboot", 0, "", read::flag, "reboot its nodes first"},
  {"delay-boot", 0, "TIME", read::seconds<&J::boot_delay_seconds>,
   "wait this long before rebooting for a feature", "SBATCH_DELAY_BOOT"},
});

constexpr auto size_options = std::to_array<Option>({
  {"nodes", 'N', "MIN[-MAX]", read::nodes, "number of nodes", "", per_component},
  {"ntasks", 'n', "N", read::number<&J::tasks>, "number of tasks", "", per_component},
  {"cpus-per-task", 'c', "N", read::number<&J::cpus_per_task>,
   "CPUs for each task", "", per_component},
  {"ntasks-per-node", 0, "N", read::number<&J::tasks_per_node>,
   "tasks on each node", "", per_component},
  {"ntasks-per-socket", 0, "N", read::number<&J::tasks_per_socket>,
   "tasks on each socket", "", per_component},
  {"ntasks-per-core", 0, "N", read::number<&J::tasks_per_core>,
   "tasks on each core", "", per_component},
  {"mincpus", 0, "N", read::number<&J::min_node_cpus>, "fewest CPUs on a node", "", per_component},
  {"overcommit", 'O', "", read::flag,
   "allow more tasks than CPUs", "SBATCH_OVERCOMMIT", per_component},
  {"sockets-per-node", 0, "N", read::number<&J::sockets_per_node>,
   "fewest sockets on a node", "", per_component},
  {"cores-per-socket", 0, "N", read::number<&J::cores_per_socket>,
   "fewest cores on a socket", "", per_component},
  {"threads-per-core", 0, "N", read::number<&J::threads_per_core>,
   "threads to use on a core", "SBATCH_THREADS_PER_CORE", per_component},
  {"extra-node-info", 'B', "S[:C[:T]]", read::node_layout,
   "the three above at once", "", per_component},
  {"hint", 0, "HINT", read::hint,
   "[no]multithread, compute_bound or memory_bound", "SBATCH_HINT", per_component},
  {"core-spec", 'S', "N", read::number<&J::spare_cores, 0, 0x7fff>,
   "cores left to the system", "SBATCH_CORE_SPEC", per_component},
  {"thread-spec", 0, "N", read::number<&J::spare_threads, 1, 0x7ffd>,
   "threads left to the system", "SBATCH_THREAD_SPEC", per_component},
  {"cpu-freq", 0, "SPEC", nullptr,
   "CPU frequency", "SBATCH_CPU_FREQ_REQ", per_component | needs_sbatch},
  {"mem", 0, "SIZE", read::size<&J::memory>, "memory on each node", "SBATCH_MEM_PER_NODE"},
  {"mem-per-cpu", 0, "SIZE", read::size<&J::memory_per_cpu>,
   "memory for each CPU", "SBATCH_MEM_PER_CPU", per_component},
  {"mem-bind", 0, "TYPE", read::memory_binding,
   "bind tasks to memory", "SBATCH_MEM_BIND", per_component | accumulates},
  {"mem-update", 0, "MARGIN@DELAY", read::memory_update, "shrink its memory to what it uses"},
  {"oom-kill-step", 0, "[0|1]", read::oom_kill_step, "end a step when a task runs out of memory"},
  {"tmp", 0, "SIZE", read::size<&J::disk>, "least temporary disk on a node", "", per_component},
});

constexpr auto resources_options = std::to_array<Option>({
  {"gres", 0, "LIST", read::text<&J::gres>,
   "generic resources on each node, such as gpu:2", "SBATCH_GRES", per_component},
  {"gres-flags", 0, "LIST", read::gres_flags,
   "how they bind to CPUs", "SBATCH_GRES_FLAGS", per_component},
  {"gpus", 'G', "N|TYPE:N", read::text<&J::gpus>, "GPUs in all", "SBATCH_GPUS", per_component},
  {"gpus-per-node", 0, "N|TYPE:N", read::text<&J::gpus_per_node>,
   "GPUs on each node", "SBATCH_GPUS_PER_NODE", per_component},
  {"gpus-per-socket", 0, "N|TYPE:N", read::text<&J::gpus_per_socket>,
   "GPUs on each socket", "SBATCH_GPUS_PER_SOCKET", per_component},
  {"gpus-per-task", 0, "N|TYPE:N", read::text<&J::gpus_per_task>,
   "GPUs for each task", "SBATCH_GPUS_PER_TASK", per_component},
  {"cpus-per-gpu", 0, "N", read::number<&J::cpus_per_gpu>,
   "CPUs for each GPU", "SBATCH_CPUS_PER_GPU", per_component},
  {"mem-per-gpu", 0, "SIZE", read::size<&J::memory_per_gpu>,
   "memory for each GPU", "SBATCH_MEM_PER_GPU", per_component},
  {"ntasks-per-gpu", 0, "N", read::number<&J::tasks_per_gpu>,
   "tasks for each GPU", "", per_component},
  {"ntasks-per-tres", 0, "N", read::number<&J::tasks_per_tres>, "the same", "", per_component},
  {"gpu-bind", 0, "TYPE", read::text<&J::gpu_bind>,
   "bind tasks to GPUs", "SBATCH_GPU_BIND", per_component},
  {"gpu-freq", 0, "SPEC", read::text<&J::gpu_frequency>,
   "GPU frequency", "SBATCH_GPU_FREQ", per_component},
  {"tres-per-task", 0, "LIST", read::text<&J::tres_per_task>,
   "any resources for each task", "SBATCH_TRES_PER_TASK", per_component},
  {"tres-bind", 0, "LIST", read::text<&J::tres_bind>,
   "bind tasks to any resources", "SBATCH_TRES_BIND", per_component},
  {"licenses", 'L', "LIST", read::text<&J::licenses>, "licences", "", per_component},
  {"resources", 0, "LIST", read::text<&J::resources>, "hierarchical resources", "", per_component},
  {"network", 0, "SPEC", read::text<&J::network>,
   "interconnect options", "SBATCH_NETWORK", per_component},
  {"resv-ports", 0, "[N]", read::reserved_ports, "reserve ports", "", per_component},
  {"bb", 0, "SPEC", read::text<&J::burst_buffer>,
   "burst buffer", "SBATCH_BURST_BUFFER", per_component},
  {"bbf", 0, "FILE", nullptr, "burst buffer, from a file", "", needs_sbatch},
  {"power", 0, "FLAGS", nullptr, "power management", "SBATCH_POWER", per_component | needs_sbatch},
});

constexpr auto placement_options = std::to_array<Option>({
  {"constraint", 'C', "EXPR", read::text<&J::constraint>,
   "features that its nodes need", "SBATCH_CONSTRAINT", per_component},
  {"prefer", 0, "EXPR", read::text<&J::prefer>, "features to prefer"},
  {"batch", 0, "EXPR", read::text<&J::batch_features>,
   "features that the script's node needs", "SBATCH_BATCH"},
  {"nodelist", 'w', "HOSTS", read::text<&J::nodelist>, "nodes to include", "", per_component},
  {"nodefile", 'F', "FILE", read::text<&J::nodefile>, "the same, from a file", "", per_component},
  {"exclude", 'x', "HOSTS", read::text<&J::exclude>, "nodes to leave out"},
  {"exclusive", 0, "[WHO]", read::exclusive,
   "do not share its nodes", "SBATCH_EXCLUSIVE", per_component},
  {"oversubscribe", 's', "", read::oversubscribe, "allow sharing its CPUs", "", per_component},
  {"distribution", 'm', "METHOD", read::distribution,
   "how tasks are laid out", "SBATCH_DISTRIBUTION", per_component},
  {"contiguous", 0, "", read::flag, "consecutive nodes", "", per_component},
  {"spread-job", 0, "", read::flag,
   "as many nodes as possible", "SBATCH_SPREAD_JOB", per_component},
  {"use-min-nodes", 0, "", read::flag,
   "as few nodes as its range allows", "SBATCH_USE_MIN_NODES", per_component},
  {"switches", 0, "N[@TIME]", read::switches,
   "most switches, and how long to wait for that", "", per_component},
  {"switch-count", 0, "N", read::number<&J::switch_count>,
   "", "SBATCH_REQ_SWITCH", per_component | variable_only},
  {"switch-wait", 0, "TIME", read::seconds<&J::switch_wait_seconds>,
   "", "SBATCH_WAIT4SWITCH", per_component | variable_only},
  {"segment", 0, "N", read::number<&J::segment_size, 0>,
   "nodes in each topology segment", "SBATCH_SEGMENT_SIZE", per_component},
  {"spread-segments", 0, "", read::flag,
   "one segment to a block", "SBATCH_SPREAD_SEGMENTS", per_component},
  {"consolidate-segments", 0, "", read::flag,
   "all segments in one higher block", "SBATCH_CONSOLIDATE_SEGMENTS", per_component},
  {"stepmgr", 0, "", read::flag, "manage its steps on its own first node"},
  {"external", 0, "", nullptr,
   "an allocation of external nodes, with no script", "", per_component | needs_sbatch},
});

constexpr auto surroundings_options = std::to_array<Option>({
  {"wrap", 0, "COMMAND", nullptr,
   "run a shell command in place of a script", "", command_line_only},
  {"chdir", 'D', "FOLDER", read::text<&J::work_dir>, "where it runs"},
  {"output", 'o', "PATTERN", read::text<&J::output>, "file for its output", "SBATCH_OUTPUT"},
  {"error", 'e', "PATTERN", read::text<&J::error>, "file for its errors", "SBATCH_ERROR"},
  {"input", 'i', "PATTERN", read::text<&J::input>, "file for its input", "SBATCH_INPUT"},
  {"open-mode", 0, "MODE", read::open_mode, "append or truncate", "SBATCH_OPEN_MODE"},
  {"export", 0, "LIST", read::text<&J::export_list>,
   "variables that it gets: ALL, NONE or a list", "SBATCH_EXPORT"},
  {"export-file", 0, "FILE", nullptr, "its variables, from a file", "", needs_sbatch},
  {"get-user-env", 0, "[MODE]", read::login_environment,
   "start from a login environment", "SBATCH_GET_USER_ENV"},
  {"propagate", 0, "[LIMITS]", read::propagate, "resource limits that it inherits"},
  {"container", 0, "PATH", read::text<&J::container>, "OCI bundle to run in", "SBATCH_CONTAINER"},
  {"container-id", 0, "NAME", read::text<&J::container_id>,
   "the container's name", "SBATCH_CONTAINER_ID"},
  {"container-type", 0, "TYPE", read::text<&J::container_type>,
   "the container's plugin", "SBATCH_CONTAINER_TYPE"},
  {"context", 0, "CONTEXT", read::text<&J::selinux_context>, "SELinux context"},
  {"mail-type", 0, "EVENTS", read::mail_type,
   "when to send mail, such as END,FAIL", "", per_component | accumulates},
  {"mail-user", 0, "ADDRESS", read::text<&J::mail_user>, "where to send it", "", per_component},
  {"profile", 0, "KINDS", read::profile, "detailed data to gather", "SBATCH_PROFILE"},
  {"acctg-freq", 0, "SPEC", read::accounting_frequency,
   "how often to sample its use", "SBATCH_ACCTG_FREQ"},
  {"ignore-pbs", 0, "", nullptr, "pass over #PBS and #BSUB lines", "SBATCH_IGNORE_PBS"},
});

constexpr auto steering_options = std::to_array<Option>({
  {"wait", 'W', "", nullptr, "wait for the job, and exit as it did", "SBATCH_WAIT", steering},
  {"test-only", 0, "", nullptr, "say when it would start, and submit nothing", "", steering},
  {"parsable", 0, "", nullptr, "print ID or ID;CLUSTER, as sbatch does", "", steering},
  {"quiet", 'Q', "", nullptr, "print nothing but errors", "", steering | command_line_only},
  {"verbose", 'v', "", nullptr, "also list the options used", "", steering | command_line_only},
  {"help", 'h', "", nullptr, "show this help", "", steering | command_line_only},
  {"usage", 0, "", nullptr, "the same", "", steering | command_line_only},
  {"version", 'V', "", nullptr, "show the version", "", steering | command_line_only},
});
// clang-format on

constexpr auto groups = std::to_array<OptionGroup>({
    {"Name and account", identity_options},
    {"When it runs", timing_options},
    {"Tasks, CPUs and memory", size_options},
    {"GPUs and other resources", resources_options},
    {"Where it runs", placement_options},
    {"Files, environment and mail", surroundings_options},
    {"What the command does", steering_options},
});

constexpr auto aliases = std::to_array<OptionAlias>({
    {"cluster", "clusters"},
    {"tasks-per-node", "ntasks-per-node"},
});

}  // namespace

std::span<const OptionGroup> option_table() { return groups; }
std::span<const OptionAlias> option_aliases() { return aliases; }

}  // namespace sdirect
