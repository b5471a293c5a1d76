#include <algorithm>

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"
#include "cli/table.hpp"

namespace sdirect::cli {
namespace {

struct Filter {
  bool active = false;
  bool failed = false;

  [[nodiscard]] bool passes(const JobStatus& status) const {
    if (!active && !failed) return true;
    const bool has_failed_task = std::ranges::any_of(
        status.counts, [](const auto& count) { return count.first > JobState::unknown; });
    return (active && !status.finished && !status.error) ||
           (failed && (status.shell_code().value_or(0) != 0 || has_failed_task));
  }
};

void print_as_table(const std::vector<JobStatus>& statuses) {
  if (statuses.empty()) return;
  std::vector<Row> rows{{"JOB", "STATE", "NAME", "PARTITION", "NODES", "DETAIL"}};
  for (const JobStatus* status : lines_of(statuses)) {
    if (status->job.id == 0) continue;
    rows.push_back({status->job.to_string(), std::string(to_string(status->state)), status->name,
                    status->partition, status->nodelist,
                    status->error ? "" : status->explanation()});
  }
  print_table(std::move(rows));
}

}  // namespace

int status(Arguments arguments) {
  Parser parser("status", "Show jobs; with none named, your own.",
                "  sdirect status alpha:12 --json\n"
                "  sdirect status alpha:12 --tasks --failed --format '{index}'");
  Filter filter;
  StatusOptions options;
  std::optional<std::string> format_text;
  parser.option("--format", "TEXT", format_text,
                "a line such as '{job} {state}', with JSON's fields");
  parser.flag("--tasks", options.tasks, "show each task of an array");
  parser.flag("--active", filter.active,
              "only what has not finished; a job that is gone is no error");
  parser.flag("--failed", filter.failed, "only what has failed");
  parser.parse(arguments, Parser::Jobs::optional);
  if (format_text && parser.json) throw UsageError("--json and --format exclude each other");
  std::optional<StatusFormat> format;
  if (format_text) format = as_usage([&] { return StatusFormat(*format_text); });
  options.history = !filter.active || filter.failed;

  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  const Client client = make_client(parser.clusters);
  std::vector<JobStatus> statuses =
      parser.jobs.empty() ? client.own_jobs(options) : client.status(jobs, options);

  int code = 0;
  for (JobStatus& status : statuses) {
    std::erase_if(status.tasks, [&](const JobStatus& task) { return !filter.passes(task); });
    if (!status.error) continue;
    const bool gone = status.finished || status.error->kind == ErrorKind::not_found;
    if (gone && (filter.active || parser.jobs.empty())) continue;
    complain(status.job, status.error->message);
    code = exit_code::error;
  }
  std::erase_if(statuses, [&](const JobStatus& status) { return !filter.passes(status); });

  if (parser.json) {
    for (const JobStatus& status : statuses) print(to_json(status));
  } else if (format) {
    for (const JobStatus* status : lines_of(statuses)) print(format->fill(*status));
  } else {
    print_as_table(statuses);
  }
  return code;
}

}  // namespace sdirect::cli
