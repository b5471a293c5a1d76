#pragma once

// The readers that the option table names.

#include <algorithm>
#include <cstdint>
#include <limits>

#include "request/option.hpp"
#include "request/values.hpp"

namespace sdirect::read {

template <JobSpec::Text JobSpec::* field>
void text(const OptionUse& use) {
  use.job.*field = use.value;
}

template <auto field, std::int64_t lowest = 1, std::int64_t highest = 0x7ffffffe>
void number(const OptionUse& use) {
  using Number = typename std::remove_reference_t<decltype(use.job.*field)>::value_type;
  // Slurm keeps a type's top values as markers.
  constexpr std::int64_t fits = std::int64_t{std::numeric_limits<Number>::max()} - 2;
  use.job.*field = static_cast<Number>(read_integer(use.value, lowest, std::min(highest, fits)));
}

template <JobSpec::Mebibytes JobSpec::* field>
void size(const OptionUse& use) {
  use.job.*field = read_mebibytes(use.value);
}

template <JobSpec::Count JobSpec::* field>
void seconds(const OptionUse& use) {
  use.job.*field = read_seconds(use.value).value_or(JobSpec::unlimited);
}

/// Rounds up. No time at all means no limit.
template <JobSpec::Count JobSpec::* field>
void minutes(const OptionUse& use) {
  const std::uint32_t limit = read_seconds(use.value).value_or(0);
  use.job.*field = limit == 0 ? JobSpec::unlimited : (limit + 59) / 60;
}

std::time_t moment_of(const OptionUse& use);

template <std::optional<std::time_t> JobSpec::* field>
void moment(const OptionUse& use) {
  use.job.*field = moment_of(use);
}

void accounting_frequency(const OptionUse& use);
void array(const OptionUse& use);
void distribution(const OptionUse& use);
void exclusive(const OptionUse& use);
void flag(const OptionUse& use);
void gres_flags(const OptionUse& use);
void hint(const OptionUse& use);
void kill_on_invalid_dependency(const OptionUse& use);
void login_environment(const OptionUse& use);
void mail_type(const OptionUse& use);
void memory_binding(const OptionUse& use);
void memory_update(const OptionUse& use);
void nice(const OptionUse& use);
void no_kill(const OptionUse& use);
void no_requeue(const OptionUse& use);
void node_layout(const OptionUse& use);
void nodes(const OptionUse& use);
void oom_kill_step(const OptionUse& use);
void open_mode(const OptionUse& use);
void oversubscribe(const OptionUse& use);
void priority(const OptionUse& use);
void profile(const OptionUse& use);
void propagate(const OptionUse& use);
void requeue(const OptionUse& use);
void reserved_ports(const OptionUse& use);
void signal(const OptionUse& use);
void switches(const OptionUse& use);

}  // namespace sdirect::read
