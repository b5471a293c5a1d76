#include "slurm/control.hpp"

#include <cerrno>
#include <csignal>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "model/text.hpp"
#include "slurm/api.hpp"
#include "slurm/failure.hpp"
#include "slurm/gate.hpp"
#include "slurm/log.hpp"
#include "system/signals.hpp"

namespace sdirect::slurm {
namespace {

using TaskErrors = Owned<job_array_resp_msg_t, slurm_free_job_array_resp>;

std::string as_slurm_takes(JobId job) {
  job.cluster.clear();
  return job.to_string();
}

bool send_kill(const JobId& job, int signal, std::uint16_t flags, std::string_view action) {
  return through_gate(job.cluster, Access::write, {}, [&] {
    const std::string id = as_slurm_takes(job);
    if (slurm_kill_job2(id.c_str(), static_cast<std::uint16_t>(signal), flags, nullptr) ==
        SLURM_SUCCESS)
      return true;
    const Failure failure = Failure::last();
    if (failure.code == ESLURM_ALREADY_DONE || failure.code == ESLURM_INVALID_JOB_ID) return false;
    failure.raise(action, job.cluster);
  });
}

/// Runs a call whose reply may have a code for each task.
template <class Call>
void change(const JobId& job, std::string_view action, std::initializer_list<int> harmless,
            const Call& call) {
  pass_gate(job.cluster, Access::write, {}, [&] {
    TaskErrors tasks;
    if (call(as_slurm_takes(job), tasks) != SLURM_SUCCESS)
      Failure::last().raise(action, job.cluster);
    if (!tasks) return;
    for (const std::uint32_t code : std::span(tasks->error_code, tasks->job_array_count)) {
      const Failure failure{static_cast<int>(code), {}};
      if (code != SLURM_SUCCESS && !contains(harmless, failure.code))
        failure.raise(action, job.cluster);
    }
  });
}

#if !SDIRECT_SLURM_SINCE(24, 5)
/// A request each, a few at a time, as scancel sends them. Call it inside the gate.
std::unordered_set<std::uint32_t> kill_side_by_side(const std::string& cluster,
                                                    std::span<const std::uint32_t> ids) {
  constexpr std::size_t most_at_once = 10;
  std::mutex mutex;
  std::size_t next = 0;
  std::unordered_set<std::uint32_t> cancelled;
  std::optional<Failure> outage;
  const auto work = [&] {
    for (std::unique_lock lock(mutex); next < ids.size() && !outage;) {
      const std::uint32_t id = ids[next++];
      lock.unlock();
      const bool done =
          slurm_kill_job2(std::to_string(id).c_str(), SIGKILL, 0, nullptr) == SLURM_SUCCESS;
      const int code = errno;
      lock.lock();
      if (done) cancelled.insert(id);
      if (const Failure failure{code, {}}; !done && failure.in_transport()) outage = failure;
    }
  };
  // Each call swaps this handler, and may put back the one that another has set.
  struct sigaction on_pipe{};
  sigaction(SIGPIPE, nullptr, &on_pipe);
  std::vector<std::jthread> threads;
  {
    const BlockedSignals not_for_these_threads;
    while (threads.size() < std::min(most_at_once, ids.size())) threads.emplace_back(work);
  }
  threads.clear();
  sigaction(SIGPIPE, &on_pipe, nullptr);
  if (outage) Failure{outage->code, take_log()}.raise("cancel the jobs", cluster);
  return cancelled;
}
#endif

}  // namespace

bool send_cancel(const JobId& job) { return send_kill(job, SIGKILL, 0, "cancel the job"); }

std::unordered_set<std::uint32_t> send_cancels(const std::string& cluster,
                                               std::span<const std::uint32_t> ids) {
  std::unordered_set<std::uint32_t> cancelled;
#if SDIRECT_SLURM_SINCE(24, 5)
  std::vector<std::string> names;
  std::vector<char*> pointers;
  names.reserve(ids.size());
  for (const std::uint32_t id : ids)
    pointers.push_back(borrow(names.emplace_back(std::to_string(id))));
  pointers.push_back(nullptr);
  kill_jobs_msg_t request{};
  request.flags = KILL_JOBS_VERBOSE;
  request.jobs_array = pointers.data();
  request.jobs_cnt = static_cast<std::uint32_t>(ids.size());
  request.signal = SIGKILL;
  // These two say that no state and no user is filtered for.
  request.state = JOB_END;
  job_desc_msg_t blank;
  slurm_init_job_desc_msg(&blank);
  request.user_id = blank.user_id;
  pass_gate(cluster, Access::write, {}, [&] {
    Owned<kill_jobs_resp_msg_t, slurm_free_kill_jobs_response_msg> reply;
    errno = 0;
    const int result = slurm_kill_jobs(&request, Receive(reply));
    // It gives 1 for a lost message, and for a refusal the code, which it leaves out of errno.
    if (result > 1) errno = result;
    if (result != SLURM_SUCCESS || !reply) Failure::last().raise("cancel the jobs", cluster);
    const std::span answers(reply->job_responses, reply->jobs_cnt);
    for (const auto& answer : answers) cancelled.insert(answer.id->step_id.job_id);
    for (const auto& answer : answers) {
      if (answer.error_code != SLURM_SUCCESS) cancelled.erase(answer.id->step_id.job_id);
    }
  });
#else
  pass_gate(cluster, Access::write, {}, [&] { cancelled = kill_side_by_side(cluster, ids); });
#endif
  return cancelled;
}

void send_signal(const JobId& job, int signal, SignalTarget target) {
  std::uint16_t flags = KILL_FULL_JOB;
  if (target == SignalTarget::script) flags = KILL_JOB_BATCH;
  if (target == SignalTarget::steps) flags = KILL_STEPS_ONLY;
  send_kill(job, signal, flags, "signal the job");
}

void send_hold(const JobId& job, bool held) {
  change(job, held ? "hold the job" : "release the job", {ESLURM_JOB_FINISHED, ESLURM_ALREADY_DONE},
         [&](const std::string& id, TaskErrors& tasks) {
           job_desc_msg_t update;
           slurm_init_job_desc_msg(&update);
           update.job_id_str = borrow(id);
           update.priority = held ? 0 : INFINITE;
           // The kind of hold that the job's owner may release.
           if (held) update.alloc_sid = ALLOC_SID_USER_HOLD;
           return slurm_update_job2(&update, Receive(tasks));
         });
}

void send_requeue(const JobId& job) {
  change(job, "requeue the job", {ESLURM_JOB_PENDING},
         [](const std::string& id, TaskErrors& tasks) {
           return slurm_requeue2(borrow(id), 0, Receive(tasks));
         });
}

}  // namespace sdirect::slurm
