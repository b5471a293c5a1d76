#include <fmt/format.h>
#include <unistd.h>

#include "cli/board.hpp"
#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/waiting.hpp"

namespace sdirect::cli {
namespace {

constexpr auto groups = std::to_array<OptionGroup>({{"How long", waiting_options}, general_group});

std::string line_for(const JobStatus& status) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const bool placed =
      status.state == JobState::running && status.counts.empty() && !status.nodelist.empty();
  return printable(fmt::format("{} {} {} {}{}", timestamp(now), status.job.to_string(),
                               to_string(status.state), status.explanation(),
                               placed ? " (" + status.nodelist + ")" : ""));
}

/// Gives the jobs' last statuses only if they were named.
WaitResult watch_jobs(Client& client, const Given& given, const std::vector<JobId>& jobs,
                      const WaitOptions& options) {
  if (!given.operands.empty()) return client.wait(jobs, options);
  return {.end = client.watch_own_jobs(options), .jobs = {}, .first = {}};
}

WaitResult show_live(Client& client, const Given& given, const std::vector<JobId>& jobs,
                     WaitOptions options) {
  Board board;
  options.forecasts = true;
  options.on_change = [&](std::span<const JobChange> changes) {
    const auto lock = Live::lock();
    board.apply(changes);
  };
  std::optional<Live> live;
  live.emplace(
      STDOUT_FILENO, [&](const Terminal& terminal) { return board.draw(terminal); },
      std::chrono::milliseconds(50));
  WaitResult result = watch_jobs(client, given, jobs, options);
  live.reset();
  for (const std::string& line : board.draw(Terminal::of(STDOUT_FILENO).value_or(Terminal())))
    print(line);
  return result;
}

WaitResult show_lines(Client& client, const Given& given, const std::vector<JobId>& jobs,
                      WaitOptions options) {
  options.on_change = [json = given.has("json")](std::span<const JobChange> changes) {
    for (const JobChange& change : changes)
      print(json ? to_json(change.status) : line_for(change.status));
    flush();
  };
  end_with_reader();
  return watch_jobs(client, given, jobs, options);
}

int watch(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  const bool named = !given.operands.empty();
  if (!named && given.has("cancel-on-exit"))
    throw UsageError("--cancel-on-exit needs the jobs to be named");
  WaitOptions options = wait_options(given);
  options.warn = false;
  const std::vector<JobId> jobs = read_jobs(given.operands);
  Client client = given.client();
  options.stop = catch_interrupts();

  const bool live = !given.has("json") && Live::possible(STDOUT_FILENO);
  const WaitResult result = (live ? show_live : show_lines)(client, given, jobs, options);
  // An interrupt is the usual way to stop watching.
  if (result.end != WaitEnd::stopped || given.has("cancel-on-exit")) {
    if (named || result.end == WaitEnd::pending_too_long)
      leave(client, result.end, result.jobs, given);
  }
  end_if_interrupted();
  if (result.end == WaitEnd::timed_out && !named) return 0;
  if (result.end != WaitEnd::done) return exit_code::timed_out;
  int code = 0;
  for (const JobStatus& status : result.jobs) {
    if (!status.error) continue;
    complain(status);
    code = exit_code::error;
  }
  return code;
}

}  // namespace

constinit const Command watch_command{
    .name = "watch",
    .summary = "show jobs' changes as they happen",
    .usage = "[OPTIONS] [JOB...]",
    .description =
        "Show a live table on a terminal, and elsewhere a line for each change, until the jobs "
        "have ended. With no job, watch all of yours, new ones too, on every cluster or those "
        "of -M.",
    .operands = Operands::jobs_or_none,
    .groups = groups,
    .examples = "sdirect watch\nsdirect watch --json alpha:12 | jq -r .state",
    .run = watch};

}  // namespace sdirect::cli
