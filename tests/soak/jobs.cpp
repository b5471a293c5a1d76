#include "soak/jobs.hpp"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <thread>

namespace soak {
namespace {

using namespace std::chrono_literals;
using Fate = Job::Fate;
using Clock = std::chrono::steady_clock;

constexpr std::array fates{Fate::exits, Fate::exits,  Fate::exits,     Fate::exits,    Fate::exits,
                           Fate::exits, Fate::killed, Fate::cancelled, Fate::requeued, Fate::array};
// Far longer than any outage or any of Slurm's own retries.
constexpr auto patience = 10min;

std::string script_of(const Job& job) {
  switch (job.fate) {
    case Fate::killed: return "kill -9 $$";
    case Fate::cancelled: return "exec sleep 3600";
    case Fate::requeued:
      return fmt::format(
          "[ -n \"$SLURM_RESTART_COUNT\" ] || {{ touch {}; exec sleep 3600; }}; exit {}", job.name,
          job.code);
    case Fate::array:
      return fmt::format("[ $SLURM_ARRAY_TASK_ID = 1 ] && exit {}; sleep 0.{}", job.code,
                         job.tenths_of_seconds);
    case Fate::exits: break;
  }
  return fmt::format("sleep 0.{}; exit {}", job.tenths_of_seconds, job.code);
}

std::string verdict(std::string_view state, std::optional<int> code, std::optional<int> signal) {
  if (state != "FAILED" && state != "COMPLETED") return std::string(state);
  return signal ? fmt::format("{} signal {}", state, *signal)
                : fmt::format("{} {}", state, code.value_or(-1));
}

void submit(Job& job, sdirect::Client& slurm, bool push) {
  auto request = sdirect::JobRequest::from_command(script_of(job));
  request.name = job.name;
  request.cluster = job.cluster;
  request.output = "/dev/null";
  if (job.fate == Fate::array) request.array = "0-2";
  while (!job.id && !job.in_doubt) {
    try {
      job.id = slurm.submit(request, {.push = push}).id;
    } catch (const sdirect::Unreachable&) {
      // The promise is that this is safe to try again.
      std::this_thread::sleep_for(200ms);
    } catch (const sdirect::InDoubt&) {
      job.in_doubt = true;
    }
  }
}

/// True once the job needs no more help to reach its end.
bool intervene(const Job& job, const sdirect::JobId& id, sdirect::Client& slurm) {
  if (job.fate == Fate::cancelled) return !slurm.cancel({&id, 1}).front().error;
  if (job.fate != Fate::requeued) return true;
  const sdirect::JobStatus status = slurm.status(id);
  if (status.restarts > 0 || status.finished) return true;
  return std::filesystem::exists(job.name) && !slurm.requeue({&id, 1}).front().error;
}

void wait_with_library(const std::vector<Job*>& jobs, const std::vector<sdirect::JobId>& ids,
                       sdirect::Client& slurm) {
  const sdirect::WaitResult result = slurm.wait(ids, {.deadline = Clock::now() + patience});
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    const sdirect::JobStatus& status = result.jobs[at];
    jobs[at]->verdict = verdict(to_string(status.state), status.exit_code, status.signal);
    jobs[at]->hung = result.end != sdirect::WaitEnd::done && !status.finished;
  }
}

void wait_with_command(const std::vector<Job*>& jobs, const std::vector<sdirect::JobId>& ids) {
  std::string list;
  for (const sdirect::JobId& id : ids) list += id.to_string() + "\n";
  const lab::Result result = lab::sh("sdirect wait --json --timeout 10m -", list, patience + 1min);
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    const auto status = lab::Json::parse(result.lines().at(at));
    jobs[at]->verdict = verdict_of(status);
    jobs[at]->hung = result.code == 124 && status["finished"] != true;
  }
}

}  // namespace

Job::Job(std::size_t number, std::mt19937& random)
    : name(fmt::format("job{}", number)),
      cluster(random() % 2 == 0 ? "near" : "far"),
      fate(fates.at(random() % fates.size())),
      code(random() % 2 == 0 ? 0 : static_cast<int>(random() % 100)),
      tenths_of_seconds(static_cast<int>(random() % 10)) {}

std::string Job::planned_verdict() const {
  if (fate == Fate::cancelled) return "CANCELLED";
  if (fate == Fate::killed) return "FAILED signal 9";
  return fmt::format("{} {}", code == 0 ? "COMPLETED" : "FAILED", code);
}

std::string verdict_of(const lab::Json& status) {
  const auto number = [&](const char* name) {
    return status[name].is_null() ? std::nullopt : std::optional(status[name].get<int>());
  };
  return verdict(status["state"].get<std::string>(), number("exit_code"), number("signal"));
}

void see_through(std::span<Job> jobs, sdirect::Client& slurm, bool with_library) {
  std::vector<Job*> submitted;
  std::vector<sdirect::JobId> ids;
  for (Job& job : jobs) {
    submit(job, slurm, with_library);
    if (!job.id) continue;
    submitted.push_back(&job);
    ids.push_back(*job.id);
  }
  if (ids.empty()) return;
  const std::jthread helper([&](const std::stop_token& stop) {
    std::vector<bool> done(ids.size());
    while (!stop.stop_requested()) {
      for (std::size_t at = 0; at < ids.size(); ++at)
        done[at] = done[at] || intervene(*submitted[at], ids[at], slurm);
      std::this_thread::sleep_for(500ms);
    }
  });
  if (with_library) {
    wait_with_library(submitted, ids, slurm);
  } else {
    wait_with_command(submitted, ids);
  }
}

}  // namespace soak
