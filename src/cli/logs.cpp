#include <unistd.h>

#include <set>
#include <utility>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/streaming.hpp"
#include "cli/waiting.hpp"

namespace sdirect::cli {
namespace {

constexpr auto own_options = std::to_array<Option>({
    {"follow", 'f', "", "go on until the job has ended"},
    {"stderr", 0, "", "take the file of --error"},
    label_option,
    grace_option,
    {"path", 0, "", "print the files' names, not what they hold"},
});
constexpr auto groups = std::to_array<OptionGroup>(
    {{"What to print", own_options}, {"With --follow", waiting_options}, general_group});

int print_paths(const std::vector<LogFile>& files, bool json) {
  std::set<std::string_view> printed;
  for (const LogFile& file : files) {
    if (json) {
      print(to_json(file));
    } else if (!file.path.empty() && printed.insert(file.path).second) {
      print(isatty(STDOUT_FILENO) != 0 ? printable(file.path) : file.path);
    }
  }
  return complain(files) ? exit_code::error : 0;
}

int logs(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  given.exclude("path", "follow");
  if (given.has("json") && !given.has("path")) throw UsageError("--json needs --path");
  if (!given.has("follow")) refuse_waiting_options(given, "follow");
  LogOptions options{.stream = given.has("stderr") ? Stream::err : Stream::out,
                     .label = given.has("label"),
                     .follow = given.has("follow"),
                     .grace = given.duration("grace").value_or(usual_grace),
                     .wait = wait_options(given)};
  const JobId job = read_one_job(given.operands);
  Client client = given.client();
  if (given.has("path"))
    return print_paths(client.log_files(job, options.stream), given.has("json"));

  std::optional<QueueLine> queue_line;
  if (options.follow) {
    options.wait.stop = catch_interrupts();
    end_with_reader();
    queue_line.emplace(options.wait);
  }
  bool empty = true;
  const auto sink = [&](std::string_view bytes) {
    if (std::exchange(empty, false) && queue_line) queue_line->close();
    pass_on(STDOUT_FILENO, bytes, options.wait.stop);
  };
  const LogResult result = client.logs(job, sink, options);
  queue_line.reset();
  leave(client, result.end, {&result.status, 1}, given);
  end_if_interrupted();
  if (result.end != WaitEnd::done) return exit_code::timed_out;
  if (complain(result.failures)) return exit_code::error;

  const JobStatus& status = result.status;
  if (status.error && !status.finished) {
    complain(status);
    return exit_code::error;
  }
  if (empty && !status.error && !status.start_time)
    say(status.job.to_string() + " has no output: " + status.explanation());
  if (status.stdout_path == "/dev/null" && options.stream == Stream::out)
    say(status.job.to_string() + " keeps no output, as that goes to /dev/null");
  return 0;
}

}  // namespace

constinit const Command logs_command{
    .name = "logs",
    .summary = "print or follow a job's output",
    .usage = "[OPTIONS] JOB",
    .description =
        "Print a job's output file. An array's files come in index order, and one that tasks "
        "share comes once.",
    .operands = Operands::one_job,
    .groups = groups,
    .examples = "sdirect logs --follow alpha:12\nsdirect logs --label --stderr 'alpha:13_[5-9]'",
    .run = logs};

}  // namespace sdirect::cli
