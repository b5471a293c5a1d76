#include "cli/waiting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"

namespace sdirect::cli {
namespace {

int code_of(const JobStatus& status, Until until) {
  if (until == Until::started && status.start_time) return 0;
  const int code = status.shell_code().value_or(exit_code::unknown);
  if (code != 0) complain(status);
  return code;
}

bool may_be_active(const JobStatus& status) {
  if (!status.error) return !status.finished;
  const ErrorKind kind = status.error->kind;
  return !status.finished && !status.job.cluster.empty() &&
         (kind == ErrorKind::unreachable || kind == ErrorKind::accounting_down ||
          kind == ErrorKind::blocked);
}

}  // namespace

void complain(const JobStatus& status) {
  if (status.error) {
    complain(status.job, *status.error);
  } else {
    say(status.job.to_string() + ": " + status.explanation());
  }
}

WaitOptions wait_options(const Given& given) {
  WaitOptions options{.max_pending = given.duration("max-pending"),
                      .interval = given.duration("interval")};
  if (const auto limit = given.duration("timeout"))
    options.deadline = std::chrono::steady_clock::now() + *limit;
  return options;
}

void refuse_waiting_options(const Given& given, std::string_view flag) {
  for (const Option& option : waiting_options) {
    if (given.has(option.name)) throw UsageError(fmt::format("--{} needs --{}", option.name, flag));
  }
}

std::string_view why_it_ended(WaitEnd end) {
  if (end == WaitEnd::timed_out) return "timed out";
  return end == WaitEnd::stopped ? "interrupted" : "a job has been pending too long";
}

void leave(Client& client, WaitEnd end, std::span<const JobStatus> jobs, const Given& given) {
  if (end == WaitEnd::done) return;
  const bool cancel = given.has("cancel-on-exit");
  std::vector<JobId> active;
  std::vector<std::string> names;
  for (const JobStatus& status : jobs) {
    if (!may_be_active(status)) continue;
    active.push_back(status.job);
    names.push_back(status.job.to_string());
  }
  if (active.empty()) {
    say(why_it_ended(end));
    return;
  }
  say(fmt::format("{}; {}: {}", why_it_ended(end), cancel ? "cancelling" : "left as they are",
                  fmt::join(names, " ")));
  if (!cancel) return;
  for (const ActionResult& outcome : client.cancel(active)) {
    if (outcome.error) complain(outcome.job, *outcome.error);
  }
}

WaitResult wait_or_leave(Client& client, std::span<const JobId> jobs, const Given& given,
                         WaitOptions options, bool quiet) {
  std::optional<WaitProgress> progress;
  if (!quiet) progress.emplace(options);
  WaitResult result = client.wait(jobs, options);
  progress.reset();
  leave(client, result.end, result.jobs, given);
  return result;
}

int wait_and_report(Client& client, std::span<const JobId> jobs, const Given& given,
                    const WaitOptions& options, bool quiet) {
  const WaitResult result = wait_or_leave(client, jobs, given, options, quiet);

  std::span shown(result.jobs);
  if (result.first) shown = shown.subspan(*result.first, 1);
  for (const JobStatus& status : shown) {
    if (given.has("json")) {
      print(to_json(status));
    } else if (result.first && !status.error) {
      print(status.job.to_string());
    }
  }
  end_if_interrupted();
  if (result.end != WaitEnd::done) return exit_code::timed_out;

  int highest = 0;
  for (const JobStatus& status : shown) highest = std::max(highest, code_of(status, options.until));
  return highest;
}

}  // namespace sdirect::cli
