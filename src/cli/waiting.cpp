#include "cli/waiting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "sdirect/duration.hpp"

namespace sdirect::cli {
namespace {

std::optional<std::chrono::milliseconds> duration_of(const char* name,
                                                     const std::optional<std::string>& text) {
  try {
    return text ? std::optional(parse_duration(*text)) : std::nullopt;
  } catch (const BadInput& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
}

int code_of(const JobStatus& status, Until until) {
  if (until == Until::started && status.start_time) return 0;
  const int code = status.shell_code().value_or(exit_code::unknown);
  if (code != 0) complain(status.job, status.explanation());
  return code;
}

bool may_be_active(const JobStatus& status) {
  if (!status.error) return !status.finished;
  const ErrorKind kind = status.error->kind;
  return !status.finished && !status.job.cluster.empty() &&
         (kind == ErrorKind::unreachable || kind == ErrorKind::accounting_down ||
          kind == ErrorKind::blocked);
}

const char* why_it_ended(WaitEnd end) {
  if (end == WaitEnd::timed_out) return "timed out";
  return end == WaitEnd::stopped ? "interrupted" : "a job has been pending too long";
}

/// Cancels the jobs that are left, or names them.
void leave(Client& client, const WaitResult& result, bool cancel) {
  std::vector<JobId> active;
  std::vector<std::string> names;
  for (const JobStatus& status : result.jobs) {
    if (!may_be_active(status)) continue;
    active.push_back(status.job);
    names.push_back(status.job.to_string());
  }
  say(fmt::format("{}; {}: {}", why_it_ended(result.end),
                  cancel ? "cancelling" : "left as they are", fmt::join(names, " ")));
  if (!cancel) return;
  for (const ActionResult& outcome : client.cancel(active)) {
    if (outcome.error) complain(outcome.job, outcome.error->message);
  }
}

}  // namespace

void WaitFlags::add_to(Parser& parser) {
  parser.option("--timeout", "DURATION", timeout, "give up after this long, with code 124");
  parser.option("--max-pending", "DURATION", max_pending, "give up if a job waits this long");
  parser.option("--interval", "DURATION", interval, "poll at a fixed gap");
  parser.flag("--cancel-on-exit", cancel_on_exit, "cancel the jobs on a time-out or signal");
}

void WaitFlags::require_wait(bool waits) const {
  for (const auto& [name, given] : {std::pair{"--timeout", timeout.has_value()},
                                    {"--max-pending", max_pending.has_value()},
                                    {"--interval", interval.has_value()},
                                    {"--cancel-on-exit", cancel_on_exit}}) {
    if (given && !waits) throw UsageError(fmt::format("{} needs --wait", name));
  }
}

WaitOptions WaitFlags::options() const {
  WaitOptions options{.max_pending = duration_of("--max-pending", max_pending),
                      .interval = duration_of("--interval", interval)};
  if (const auto limit = duration_of("--timeout", timeout)) {
    options.deadline = std::chrono::steady_clock::now() + *limit;
  }
  return options;
}

WaitResult wait_or_leave(Client& client, std::span<const JobId> jobs, const WaitFlags& flags,
                         const WaitOptions& options) {
  WaitResult result = client.wait(jobs, options);
  if (result.end != WaitEnd::done) leave(client, result, flags.cancel_on_exit);
  return result;
}

int wait_and_report(Client& client, std::span<const JobId> jobs, const WaitFlags& flags,
                    const WaitOptions& options) {
  const WaitResult result = wait_or_leave(client, jobs, flags, options);

  std::span shown(result.jobs);
  if (result.first) shown = shown.subspan(*result.first, 1);
  for (const JobStatus& status : shown) {
    if (flags.json) {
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
