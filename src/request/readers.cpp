#include "request/readers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <initializer_list>

#include "model/signal_names.hpp"
#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect::read {
namespace {

constexpr std::int64_t largest_small = 0xfffd;

std::uint16_t small(std::string_view text, std::int64_t lowest,
                    std::int64_t highest = largest_small) {
  return static_cast<std::uint16_t>(read_integer(text, lowest, highest));
}

/// The word in lower case, if it is one of those that this release takes.
std::string one_of(const OptionUse& use, std::string_view word,
                   std::initializer_list<std::string_view> choices) {
  std::vector<std::string_view> known;
  for (const std::string_view choice : choices) {
    if (!contains(use.dialect.lacks, fmt::format("{}={}", use.name, choice)))
      known.push_back(choice);
  }
  std::string lower = to_lower(word);
  if (contains(known, lower)) return lower;
  if (known.empty()) throw BadInput("expected no value");
  throw BadInput(fmt::format("expected one of {}", fmt::join(known, ", ")));
}

void refuse_both(const JobSpec::Words& words, std::string_view one, std::string_view other) {
  if (words.contains(one) && words.contains(other)) {
    throw BadInput(fmt::format("expected {} or {}, not both", one, other));
  }
}

/// One field of -B. A range counts by its lower end.
JobSpec::Small layout_count(std::string_view field) {
  if (field.empty() || field.starts_with('*')) return std::nullopt;
  const auto [lowest, highest] = cut(field, '-');
  if (highest) small(*highest, 1);
  return small(lowest, 0);
}

std::vector<std::string> distribution_levels(const OptionUse& use, std::string_view text) {
  std::vector<std::string> levels;
  for (const std::string_view level : items(text, ":")) {
    if (levels.size() == 3) throw BadInput("expected at most NODE:SOCKET:CORE");
    if (levels.empty()) {
      levels.push_back(level == "*" ? "block" : one_of(use, level, {"block", "cyclic"}));
    } else if (level == "*") {
      levels.push_back(levels.size() == 1 ? "cyclic" : levels.back());
    } else {
      levels.push_back(one_of(use, level, {"block", "cyclic", "fcyclic"}));
    }
  }
  if (levels.empty()) throw BadInput("expected block, cyclic, arbitrary or plane=SIZE");
  return levels;
}

}  // namespace

std::time_t moment_of(const OptionUse& use) {
  const auto time = use.dialect.parse_time(use.value);
  if (!time) throw BadInput("expected a time such as 16:00, now+1hour or 2030-01-31T09:00");
  return *time;
}

void accounting_frequency(const OptionUse& use) {
  for (const std::string_view item : items(use.value, ",")) {
    const auto [kind, seconds] = cut(item, '=');
    if (seconds) one_of(use, kind, {"task", "energy", "network", "filesystem"});
    const std::string_view interval = seconds.value_or(kind);
    if (interval.empty() || !is_digit(interval.front()))
      throw BadInput("expected KIND=SECONDS, such as task=30");
  }
  use.job.accounting_frequency = use.value;
}

void array(const OptionUse& use) {
  // An empty value turns an earlier --array off.
  use.job.array_size = use.value.empty() ? 0 : read_array(use.value).size();
  use.job.array = use.value;
  const auto throttle = cut(use.value, '%').tail;
  if (throttle && (throttle->empty() || !is_digit(throttle->front()))) {
    use.notes.push_back(fmt::format(
        "--array has no number after its %, so {} limits nothing, as in sbatch", quote(use.value)));
  }
}

void distribution(const OptionUse& use) {
  Distribution& result = use.job.distribution.emplace();
  const std::string value = to_lower(use.value);
  if (value.starts_with("plane")) {
    const auto given = cut(value, '=').tail;
    const auto inherited = value_of(use.caller.environment, "SLURM_DIST_PLANESIZE");
    if (!given && !inherited) throw BadInput("expected plane=SIZE");
    use.job.plane_size = small(given ? *given : *inherited, 1);
    result.levels = {"plane"};
    return;
  }
  const auto [base, packing] = cut(value, ',');
  if (base == "pack" || base == "nopack") {
    result.packing = base;
  } else if (base == "arbitrary" || base == "hostfile") {
    result.levels = {"arbitrary"};
  } else {
    result.levels = distribution_levels(use, base);
  }
  if (packing && !packing->empty()) result.packing = one_of(use, *packing, {"pack", "nopack"});
}

void exclusive(const OptionUse& use) {
  use.job.sharing = one_of(use, use.value.empty() ? "exclusive" : use.value,
                           {"exclusive", "allocation", "oversubscribe", "user", "mcs", "topo"});
}

void flag(const OptionUse& use) { use.job.flags.emplace(use.name); }

void gres_flags(const OptionUse& use) {
  JobSpec::Words& flags = use.job.flags;
  for (const char* earlier : {"disable-binding", "enforce-binding", "one-task-per-sharing"}) {
    flags.erase(earlier);
  }
  for (const std::string_view word : items(use.value, ",")) {
    flags.insert(one_of(use, word,
                        {"disable-binding", "enforce-binding", "multiple-tasks-per-sharing",
                         "one-task-per-sharing"}));
  }
  refuse_both(flags, "disable-binding", "enforce-binding");
  refuse_both(flags, "multiple-tasks-per-sharing", "one-task-per-sharing");
  if (flags.contains("one-task-per-sharing") && !use.dialect.multiple_sharing_gres) {
    throw BadInput("this needs SelectTypeParameters=MULTIPLE_SHARING_GRES_PJ in slurm.conf");
  }
}

void hint(const OptionUse& use) {
  for (const std::string_view word : split(use.value, ',')) {
    one_of(use, word, {"compute_bound", "memory_bound", "multithread", "nomultithread"});
  }
  use.job.hint = use.value;
}

void kill_on_invalid_dependency(const OptionUse& use) {
  use.job.flags.insert("kill-on-invalid-dep=" + one_of(use, use.value, {"yes", "no"}));
}

void login_environment(const OptionUse& use) {
  // Releases that take a time-out and a mode here do not pass them on.
  if (!use.value.empty()) {
    if (contains(use.dialect.lacks, "get-user-env=")) throw BadInput("expected no value");
    const std::string value = to_lower(use.value);
    const auto mode = value.find_first_not_of("0123456789");
    if (mode != std::string::npos) one_of(use, value.substr(mode, 1), {"s", "l"});
  }
  flag(use);
}

void mail_type(const OptionUse& use) {
  JobSpec::Words events;
  std::vector<std::string> unknown;
  bool none = false;
  std::optional<BadInput> complaint;
  for (const std::string_view word : items(use.value, ",")) {
    try {
      const std::string event =
          one_of(use, word,
                 {"none", "all", "begin", "end", "fail", "requeue", "invalid_depend", "stage_out",
                  "array_tasks", "time_limit", "time_limit_90", "time_limit_80", "time_limit_50"});
      none = none || event == "none";
      events.insert(event);
    } catch (const BadInput& error) {
      unknown.push_back(quote(word));
      complaint = error;
    }
  }
  if (events.empty()) throw complaint.value_or(BadInput("expected events such as END,FAIL"));
  if (!unknown.empty()) {
    use.notes.push_back(fmt::format("--mail-type has no event {}; as in sbatch, the others hold",
                                    fmt::join(unknown, " or ")));
  }
  if (!use.dialect.mail_types_add_up) use.job.mail_events.clear();
  if (!none) use.job.mail_events.merge(events);
}

void memory_binding(const OptionUse& use) {
  auto& binding = use.job.memory_binding;
  binding = use.dialect.parse_memory_binding(use.value, binding ? binding->type : 0);
  if (!binding) throw BadInput("expected none, rank, local, map_mem:LIST or mask_mem:LIST");
}

void memory_update(const OptionUse& use) {
  const auto [margin, delay] = cut(use.value, '@');
  if (!delay) throw BadInput("expected MARGIN@DELAY");
  use.job.memory_update_margin = small(margin, 1);
  use.job.memory_update_minutes =
      small(std::to_string((read_seconds(*delay).value_or(0) + 59) / 60), 1);
}

void nice(const OptionUse& use) {
  constexpr std::int64_t offset = 0x80000000;
  const std::int64_t value =
      use.value.empty() ? 100 : read_integer(use.value, 3 - offset, offset - 3);
  use.job.nice = static_cast<std::uint32_t>(offset + value);
}

void no_kill(const OptionUse& use) {
  if (use.value.empty() || one_of(use, use.value, {"set", "off", "no"}) == "set") {
    flag(use);
  } else {
    use.job.flags.erase("no-kill");
  }
}

void no_requeue(const OptionUse& use) { use.job.requeue = false; }

void node_layout(const OptionUse& use) {
  std::vector<std::string_view> fields = split(use.value, ':');
  fields.resize(3);
  use.job.sockets_per_node = layout_count(fields[0]);
  use.job.cores_per_socket = layout_count(fields[1]);
  use.job.threads_per_core = layout_count(fields[2]);
  flag(use);
}

void nodes(const OptionUse& use) {
  const NodeRange range = read_node_range(use.value);
  if (range.counts && contains(use.dialect.lacks, "nodes=list")) {
    throw BadInput("expected a count or a range: this Slurm takes no list of counts");
  }
  use.job.min_nodes = range.lowest;
  use.job.max_nodes = range.highest != 0 ? JobSpec::Count(range.highest) : std::nullopt;
  use.job.node_counts = range.counts;
}

void oom_kill_step(const OptionUse& use) {
  use.job.oom_kill_step = use.value.empty() ? 1 : small(use.value, 0, 1);
}

void open_mode(const OptionUse& use) {
  const std::string letter = to_lower(use.value.substr(0, 1));
  if (letter != "a" && letter != "t") throw BadInput("expected append or truncate");
  use.job.open_mode = letter;
}

void oversubscribe(const OptionUse& use) { use.job.sharing = "oversubscribe"; }

void priority(const OptionUse& use) {
  constexpr std::int64_t top = 0xfffffffd;
  const std::int64_t value = to_lower(use.value) == "top" ? top : read_integer(use.value, 0, top);
  use.job.priority = value != 0 ? JobSpec::Count(value) : std::nullopt;
}

void profile(const OptionUse& use) {
  const std::string value = to_lower(use.value);
  use.job.profile.clear();
  for (const char* kind : {"none", "all", "energy", "lustre", "network", "task"}) {
    if (!has_text(value, kind)) continue;
    use.job.profile.emplace(kind);
    if (use.job.profile.contains("none") || use.job.profile.contains("all")) break;
  }
  if (use.job.profile.empty()) throw BadInput("expected all, none, or energy,lustre,network,task");
}

void propagate(const OptionUse& use) {
  use.job.propagate = use.value.empty() ? "ALL" : use.value;
  if (use.job.propagate == "ALL" || use.job.propagate == "NONE") return;
  for (std::string_view name : items(use.value, ", \t")) {
    if (name.starts_with("RLIMIT_")) name.remove_prefix(7);
    if (!use.caller.limits.contains(name)) {
      throw BadInput("expected ALL, NONE or limits such as STACK,NOFILE");
    }
  }
}

void requeue(const OptionUse& use) {
  use.job.requeue = true;
  if (!use.value.empty()) use.job.flags.insert(one_of(use, use.value, {"expedite"}));
}

void reserved_ports(const OptionUse& use) {
  use.job.reserved_ports = use.value.empty() ? 0 : small(use.value, 0);
}

void signal(const OptionUse& use) {
  const std::string value = to_lower(use.value);
  const auto [target, lead] = cut(value, '@');
  const auto name = std::min(target.find_first_not_of("rb:"), target.size());
  const auto number = signal_number(target.substr(name));
  if (!number) throw BadInput("expected [R][B:]SIGNAL[@SECONDS], such as B:USR1@120");
  if (contains(target.substr(0, name), 'b')) use.job.flags.emplace("signal-batch");
  if (contains(target.substr(0, name), 'r')) use.job.flags.emplace("signal-reservation");
  use.job.warning_signal = number;
  use.job.warning_seconds = lead ? small(lead->empty() ? "0" : *lead, 0, 0xffff) : 60;
}

void switches(const OptionUse& use) {
  const auto [count, wait] = cut(use.value, '@');
  use.job.switch_count = static_cast<std::uint32_t>(read_integer(count, 1, 0x7ffffffe));
  if (wait) use.job.switch_wait_seconds = read_seconds(*wait);
}

}  // namespace sdirect::read
