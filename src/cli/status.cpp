#include <algorithm>
#include <functional>

#include "cli/console.hpp"
#include "cli/job_table.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"

namespace sdirect::cli {
namespace {

struct Filter {
  bool active = false;
  bool failed = false;

  [[nodiscard]] bool passes(const JobStatus& status) const {
    if (!active && !failed) return true;
    const bool has_failed_task = std::ranges::any_of(
        status.counts, [](const auto& count) { return count.first > JobState::unknown; });
    return (active && status.active() == true) ||
           (failed && (status.shell_code().value_or(0) != 0 || has_failed_task));
  }
};

JobRow row_of(const JobStatus& status) {
  JobRow row(status);
  // It is on standard error.
  if (status.error) row.explanation.clear();
  return row;
}

/// A row for each, where several share the status.
void add_tasks(const JobStatus& tasks, Table& table) {
  JobRow row = row_of(tasks);
  if (tasks.job.tasks.empty()) row.add_to(table);
  const std::size_t stem = row.job.rfind('_') + 1;
  for (const std::uint32_t& index : tasks.job.tasks) {
    row.job.resize(stem);
    row.job += std::to_string(index);
    &index == &*tasks.job.tasks.begin() ? row.add_to(table) : table.add_like_last(row.job);
  }
}

void print_table(const std::vector<JobStatus>& statuses) {
  Table table(job_columns);
  for (const JobStatus& status : statuses) {
    if (status.job.id != 0 && status.tasks.empty()) row_of(status).add_to(table);
    for (const JobStatus& task : status.tasks) add_tasks(task, table);
  }
  table.print();
}

int print_indices(const JobStatus& status, const Filter& filter) {
  // A part of the list would pass for the whole.
  if (status.error) return exit_code::error;
  if (!status.complete && !status.job.task)
    throw std::runtime_error(status.job.to_string() + " is no array, so it has no indices");
  const IndexSet indices = status.tasks_that(std::bind_front(&Filter::passes, filter));
  if (indices.empty()) return exit_code::error;
  print(indices.to_string());
  return 0;
}

int status(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  given.exclude("json", "format");
  given.exclude("json", "indices");
  given.exclude("format", "indices");
  const Filter filter{given.has("active"), given.has("failed")};
  const auto max_age = given.duration("max-age");
  const bool own = given.operands.empty();
  std::optional<StatusFormat> format;
  if (const auto text = given.value("format"))
    format = as_usage([&] { return StatusFormat(*text); });
  const StatusOptions options{
      .tasks = given.has("tasks") || given.has("indices"),
      .history = !filter.active || filter.failed,
      .explain = !given.has("indices") && (!format || format->has("explanation")),
      .group_tasks = !format && !given.has("json")};

  const std::vector<JobId> jobs =
      given.has("indices") ? std::vector{read_one_job(given.operands)} : read_jobs(given.operands);
  const Client client(
      {.clusters = given.value("clusters").value_or(""), .on_notice = say, .max_age = max_age});
  std::vector<JobStatus> statuses = own ? client.own_jobs(options) : client.status(jobs, options);

  int code = 0;
  for (JobStatus& status : statuses) {
    std::erase_if(status.tasks, [&](const JobStatus& task) { return !filter.passes(task); });
    if (!status.error) continue;
    if (status.active() == false && (filter.active || own)) continue;
    complain(status.job, *status.error);
    code = exit_code::error;
  }
  if (given.has("indices")) return print_indices(statuses.front(), filter);
  std::erase_if(statuses, [&](const JobStatus& status) { return !filter.passes(status); });

  if (given.has("json")) {
    for (const JobStatus& status : statuses) print(to_json(status));
  } else if (format) {
    for (const JobStatus* status : lines_of(statuses)) print(format->fill(*status));
  } else {
    print_table(statuses);
  }
  return code;
}

constexpr auto choice_options = std::to_array<Option>({
    {"tasks", 0, "", "each task of an array"},
    {"active", 0, "", "only what has not finished; a job that is gone is no error"},
    {"failed", 0, "", "only what has failed"},
    {"max-age", 0, "DURATION", "an answer so old will do; your processes then share one request"},
});
constexpr auto form_options = std::to_array<Option>({
    {"format", 0, "TEXT", "a line such as '{job} {state}', with JSON's fields"},
    {"indices", 0, "", "one array's tasks as a list for --array; exit 1 if there are none"},
});
constexpr auto groups = std::to_array<OptionGroup>(
    {{"What to show", choice_options}, {"How", form_options}, general_group});

}  // namespace

constinit const Command status_command{
    .name = "status",
    .summary = "show jobs, and why they wait or how they ended",
    .usage = "[OPTIONS] [JOB...]",
    .description = "Show jobs, and why they wait or how they ended; with none named, your own.",
    .operands = Operands::jobs_or_none,
    .groups = groups,
    .examples =
        "sdirect status alpha:12 --json\nsdirect status alpha:13 --tasks --failed\n"
        "again=$(sdirect status 13 --failed --indices) && sdirect submit -a $again a.sh",
    .run = status};

}  // namespace sdirect::cli
