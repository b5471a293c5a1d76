#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"
#include "cli/table.hpp"
#include "sdirect/duration.hpp"

namespace sdirect::cli {
namespace {

std::vector<JobState> read_states(const std::string& list) {
  std::vector<JobState> states;
  for (const std::string_view name : pieces_of(list, ',')) {
    const std::optional<JobState> state = parse_state(name);
    if (!state || state <= JobState::running) {
      throw UsageError(fmt::format(
          "--state: '{}' is no way to end, such as COMPLETED, FAILED, CANCELLED or TIMEOUT", name));
    }
    states.push_back(*state);
  }
  return states;
}

std::string time_used(std::optional<std::chrono::milliseconds> time) {
  return time ? clock_time(std::chrono::round<std::chrono::seconds>(*time)) : "";
}

std::string mebibytes(std::optional<std::uint64_t> bytes) {
  constexpr std::uint64_t one = 1U << 20U;
  return bytes ? fmt::format("{}M", (*bytes + one - 1) / one) : "";
}

void print_table(const std::vector<JobStatus>& statuses) {
  static constexpr auto columns = std::to_array<Column>({
      {.title = "JOB"},
      {.title = "STATE", .toned = true},
      {.title = "NAME", .shrinks = true},
      {.title = "ENDED", .spare = 2},
      {.title = "ELAPSED"},
      {.title = "CPU", .spare = 3},
      {.title = "MEMORY", .spare = 1},
      {.title = "DETAIL"},
  });
  Table table(columns);
  for (const JobStatus* status : lines_of(statuses)) {
    table.add({status->job.to_string(), to_string(status->state), status->name,
               status->end_time ? timestamp(*status->end_time) : "",
               time_used(status->usage.elapsed), time_used(status->usage.cpu_time),
               mebibytes(status->usage.peak_memory_bytes), status->explanation()},
              tone_of(*status));
  }
  table.print();
}

int history(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  HistoryOptions options{.name = given.value("name"), .tasks = given.has("tasks")};
  if (const auto since = given.value("since"))
    options.since = as_usage([&] { return parse_past_time(*since); });
  if (const auto states = given.value("state")) options.states = read_states(*states);

  const std::vector<JobStatus> statuses = given.client().history(options);
  if (given.has("json")) {
    for (const JobStatus& status : statuses) print(to_json(status, WithUsage::yes));
  } else {
    print_table(statuses);
  }
  return 0;
}

constexpr auto own_options = std::to_array<Option>({
    {"since", 0, "WHEN", "a duration such as 2h, or a date or time; 1d if not given"},
    {"name", 0, "NAME", "only jobs of this name"},
    {"state", 0, "LIST", "only jobs that ended in one of these states"},
    {"tasks", 0, "", "show each task of an array"},
});
constexpr auto groups = std::to_array<OptionGroup>({{"What to list", own_options}, general_group});

}  // namespace

constinit const Command history_command{
    .name = "history",
    .summary = "list past jobs, with what they used",
    .usage = "[OPTIONS]",
    .description = "List your jobs that have ended, from accounting.",
    .operands = Operands::none,
    .groups = groups,
    .examples =
        "sdirect history --since 7d --state failed,timeout\n"
        "sdirect history --since 2030-01-31 --name train --json",
    .run = history};

}  // namespace sdirect::cli
