#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <random>
#include <set>

#include "client/prepare.hpp"
#include "client/sbatch.hpp"
#include "model/error.hpp"
#include "request/script.hpp"
#include "request/values.hpp"
#include "slurm/mark.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"
#include "system/sleep.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Notify = std::function<void(const std::string&)>;

std::uint32_t next_serial() {
  static std::atomic<std::uint32_t> serial = std::random_device()();
  return serial++;
}

std::optional<IndexSet> array_of(const Plan& plan) {
  const std::string array = value_of(plan.settings.front(), "array").value_or("");
  if (array.empty()) return std::nullopt;
  return read_array(array);
}

/// Looks for a submission whose reply was lost. A controller that has just woken may answer the
/// question before it has worked off the submission, so it is asked a few times.
std::optional<std::uint32_t> find_by_mark(const Plan& plan, std::uint32_t mark,
                                          Clock::time_point sent, const std::stop_token& stop) {
  for (const auto delay : {0s, 1s, 2s}) {
    if (!sleep_until(Clock::now() + delay, stop)) break;
    try {
      const Snapshot own = slurm::load_jobs(plan.cluster, {.owner = getuid()}, {.stop = stop});
      const auto earliest = own.time - (Clock::now() - sent) - 2s;
      std::set<std::uint32_t> found;
      for (const Record& record : own.records) {
        const auto submitted = record.status.submit_time;
        if (record.mark == mark && submitted && *submitted >= earliest)
          found.insert(record.status.job.id);
      }
      if (found.size() == 1) return *found.begin();
    } catch (const Unreachable&) {
      continue;
    } catch (const std::exception&) {
      break;
    }
  }
  return std::nullopt;
}

slurm::Accepted send_once(const Plan& plan, const SubmitOptions& options) {
  const std::size_t tasks = plan.components.empty() ? 0 : plan.components.front().array_size;
  std::uint32_t mark = slurm::make_mark(next_serial(), tasks);
  const auto sent = Clock::now();
  const std::time_t sent_at = std::time(nullptr);
  try {
    return plan.sbatch_reason ? sbatch::send_job(plan, mark)
                              : slurm::send_job(plan, mark, options.push && plan.may_push);
  } catch (const InDoubt& doubt) {
    if (const auto id = find_by_mark(plan, mark, sent, options.stop)) {
      return {.id = *id, .messages = {"the controller's reply was lost, but it has the job"}};
    }
    throw InDoubt(
        fmt::format("the submission to {0} is in doubt: it was sent at {1:%FT%TZ}, but no answer "
                    "came ({2}). The job may exist, or still appear. Before you submit it again, "
                    "look for it with 'sdirect status -M {0}'; in 'scontrol show job' its "
                    "AllocNode:Sid ends in {3}",
                    plan.cluster, fmt::gmtime(sent_at), doubt.what(), mark),
        doubt.slurm_code());
  }
}

[[noreturn]] void name_array_limit(const Refused& refusal, const Plan& plan) {
  const std::uint32_t limit = slurm::cluster_facts(plan.cluster).max_array_size;
  const IndexSet indices = array_of(plan).value_or(IndexSet({0}));
  const std::string advice =
      *std::prev(indices.end()) >= limit
          ? fmt::format("MaxArraySize is {}, and every index must be below it", limit)
          : "SchedulerParameters=max_array_tasks may allow fewer tasks";
  throw Refused(refusal.kind(), fmt::format("{}: {}", refusal.what(), advice),
                refusal.slurm_code());
}

slurm::Accepted send(const Plan& plan, const SubmitOptions& options, const Notify& notify) {
  // Two minutes in all, as in sbatch.
  constexpr auto longest_pause = 15s;
  for (auto delay = 1s;; ++delay) {
    try {
      return send_once(plan, options);
    } catch (const slurm::PassingRefusal& refusal) {
      if (delay == 1s) notify(fmt::format("{}; trying again for two minutes", refusal.what()));
      if (delay > longest_pause || !sleep_until(Clock::now() + delay, options.stop)) throw;
    } catch (const Refused& refusal) {
      if (slurm::is_array_refusal(refusal.slurm_code()) ||
          std::string_view(refusal.what()).ends_with("Invalid job array specification")) {
        name_array_limit(refusal, plan);
      }
      if (plan.script.size() > usual_script_limit) {
        throw Refused(refusal.kind(),
                      fmt::format("{}; the script has {} bytes, and unless the site has raised "
                                  "max_script_size, the limit is 4 MiB",
                                  refusal.what(), plan.script.size()),
                      refusal.slurm_code());
      }
      throw;
    }
  }
}

Submission submit_plan(Session& session, const Plan& plan, const SubmitOptions& options,
                       const Notify& notify) {
  if (plan.has("test-only")) throw BadInput("the job has --test-only, so it is not submitted");
  Submission submission{.id = {.cluster = plan.cluster},
                        .cluster_named = plan.has("clusters"),
                        .route = plan.sbatch_reason ? Route::sbatch : Route::direct,
                        .route_reason = plan.sbatch_reason.value_or(""),
                        .notes = plan.notes};
  const Notify note = [&](const std::string& text) {
    submission.notes.push_back(text);
    notify(text);
  };
  for (const std::string& text : prepare_output_folders(plan)) note(text);

  Session::Expected expected;
  expected.sent = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (options.push) expected.indices = array_of(plan);
  const slurm::Accepted accepted = send(plan, options, note);
  submission.id.id = accepted.id;
  if (options.push) {
    expected.heterogeneous = plan.settings.size() > 1;
    expected.pushed = accepted.pushed;
    expected.submitted = Clock::now();
    session.expect(submission.id, std::move(expected));
  }
  for (const std::string& message : accepted.messages) note(message);
  if (accepted.rate_limited) {
    note(fmt::format("{} limits the rate of requests, so submission is slowed down", plan.cluster));
  }
  return submission;
}

}  // namespace

Submission Client::submit(const JobRequest& request, const SubmitOptions& options) {
  return submit(prepare(request), options);
}

Submission Client::submit(const PreparedJob& job, const SubmitOptions& options) {
  return submit_plan(*session_, *job.plan_, options,
                     [&](const std::string& text) { session_->notify(text); });
}

JobStatus Client::submit_and_wait(const JobRequest& request, const WaitOptions& options) {
  return wait(submit(request, {.push = true, .stop = options.stop}).id, options);
}

Batch Client::submit_each(const std::function<std::optional<JobRequest>()>& next,
                          const std::function<void(const Submission&)>& on_submitted,
                          const SubmitOptions& options) {
  std::set<std::string> said;
  const Notify notify = [&](const std::string& text) {
    if (said.insert(text).second) session_->notify(text);
  };
  Batch batch;
  try {
    const Surroundings surroundings = surroundings_of(*session_);
    while (!options.stop.stop_requested()) {
      const std::optional<JobRequest> request = next();
      if (!request) break;
      const std::shared_ptr<const Plan> plan = plan_request(surroundings, *request);
      std::ranges::for_each(plan->notes, notify);
      batch.submitted.push_back(submit_plan(*session_, *plan, options, notify));
      if (on_submitted) on_submitted(batch.submitted.back());
    }
  } catch (const Error& error) {
    batch.error = as_job_error(error);
  }
  return batch;
}

Batch Client::submit_each(std::span<const JobRequest> requests,
                          const std::function<void(const Submission&)>& on_submitted,
                          const SubmitOptions& options) {
  std::size_t done = 0;
  const auto next = [&] {
    return done < requests.size() ? std::optional(requests[done++]) : std::nullopt;
  };
  return submit_each(next, on_submitted, options);
}

}  // namespace sdirect
