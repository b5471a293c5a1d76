#include <fmt/format.h>

#include <sstream>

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
  std::istringstream names(list);
  for (std::string name; std::getline(names, name, ',');) {
    const std::optional<JobState> state = parse_state(name);
    if (!state || state <= JobState::running) {
      throw UsageError(fmt::format(
          "--state: '{}' is no way to end, such as COMPLETED, FAILED, CANCELLED or TIMEOUT", name));
    }
    states.push_back(*state);
  }
  return states;
}

std::string clock_time(std::optional<std::chrono::milliseconds> time) {
  if (!time) return "";
  const std::chrono::hh_mm_ss clock(std::chrono::round<std::chrono::seconds>(*time));
  return fmt::format("{}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count());
}

std::string mebibytes(std::optional<std::uint64_t> bytes) {
  constexpr std::uint64_t one = 1U << 20U;
  return bytes ? fmt::format("{}M", (*bytes + one - 1) / one) : "";
}

Row row_of(const JobStatus& status) {
  return {status.job.to_string(),
          std::string(to_string(status.state)),
          status.name,
          status.end_time ? timestamp(*status.end_time) : "",
          clock_time(status.usage.elapsed),
          clock_time(status.usage.cpu_time),
          mebibytes(status.usage.peak_memory_bytes),
          status.explanation()};
}

}  // namespace

int history(Arguments arguments) {
  Parser parser("history", "List your jobs that have ended, from accounting.",
                "  sdirect history --since 7d --state failed,timeout\n  sdirect history --since "
                "2030-01-31 --name train --json");
  HistoryOptions options;
  std::optional<std::string> since;
  std::optional<std::string> states;
  parser.option("--since", "WHEN", since,
                "a duration such as 2h, or a date or time; 1d if not given");
  parser.option("--name", "NAME", options.name, "only jobs of this name");
  parser.option("--state", "LIST", states, "only jobs that ended in one of these states");
  parser.flag("--tasks", options.tasks, "show each task of an array");
  parser.parse(arguments, Parser::Jobs::none);
  if (since) options.since = as_usage([&] { return parse_past_time(*since); });
  if (states) options.states = read_states(*states);

  const std::vector<JobStatus> statuses = make_client(parser.clusters).history(options);
  if (parser.json) {
    for (const JobStatus& status : statuses) print(to_json(status, WithUsage::yes));
  } else if (!statuses.empty()) {
    std::vector<Row> rows{{"JOB", "STATE", "NAME", "ENDED", "ELAPSED", "CPU", "MEMORY", "DETAIL"}};
    for (const JobStatus* status : lines_of(statuses)) rows.push_back(row_of(*status));
    print_table(std::move(rows));
  }
  return 0;
}

}  // namespace sdirect::cli
