#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sdirect/control.hpp"
#include "sdirect/error.hpp"
#include "sdirect/export.hpp"
#include "sdirect/job_id.hpp"
#include "sdirect/job_request.hpp"
#include "sdirect/job_status.hpp"
#include "sdirect/logs.hpp"
#include "sdirect/submission.hpp"
#include "sdirect/waiting.hpp"

namespace sdirect {

struct ClientOptions {
  /// The clusters of bare ids and of requests that name none, like -M: "alpha,beta" or "all". If
  /// empty, SLURM_CLUSTERS, else the local cluster.
  std::string clusters{};
  /// Gets what a user should hear but is no result: a variable that lost, an outage, a message
  /// from the controller. Called on the thread that made the call.
  std::function<void(const std::string&)> on_notice{};
  /// Lets status(), active() and own_jobs() answer from a listing up to so old, which all of the
  /// user's processes on this host share. They then leave out StatusOptions::explain, and Slurm's
  /// configuration is read only when a call needs it.
  std::optional<std::chrono::milliseconds> max_age{};
};

struct StatusOptions {
  /// Fill in JobStatus::tasks.
  bool tasks = false;
  /// Ask accounting about jobs that the controller has forgotten. Without it, they are not found.
  bool history = true;
  /// Find out the numbers of a limit that keeps a job waiting, and who cancelled one. Only such
  /// jobs cost more: up to three requests, and a run of sacct.
  bool explain = true;
  /// With `tasks`: neighbours that share one record come as one entry, with their indices in
  /// job.tasks and no paths. For a large array that waits, this is far cheaper.
  bool group_tasks = false;
};

struct HistoryOptions {
  /// Jobs that have ended since then; if empty, in the last 24 hours.
  std::optional<std::chrono::sys_seconds> since{};
  /// Only jobs of exactly this name.
  std::optional<std::string> name{};
  /// Only jobs that ended in one of these; all, if empty.
  std::vector<JobState> states{};
  /// Fill in JobStatus::tasks.
  bool tasks = false;
};

/// Saves the first Client a few milliseconds: Slurm's configuration is not tried out first, so a
/// bad one ends the process. For short-lived programs that link sdirect directly.
SDIRECT_API void trust_configuration();

class Session;

/// Talks to Slurm through libslurm, in this process. Threads may share a client.
class SDIRECT_API Client {
 public:
  /// Reads Slurm's configuration, once a process. Makes no request. Throws Error.
  explicit Client(ClientOptions options = {});

  /// Resolves and checks a request. It asks Slurm only to choose among several clusters, about
  /// GPUs on another cluster, and about the jobs whose outcome it depends on. Throws Error.
  [[nodiscard]] PreparedJob prepare(const JobRequest& request) const;

  /// Asks when the job would start, like --test-only. Throws Error.
  [[nodiscard]] Forecast test(const PreparedJob& job) const;

  /// One request, and never a second job. A refusal that passes, such as a full queue, is retried
  /// for two minutes. Throws BadInput, Refused, Unreachable or InDoubt.
  Submission submit(const JobRequest& request, const SubmitOptions& options = {});
  Submission submit(const PreparedJob& job, const SubmitOptions& options = {});

  /// Submits in order until `next` gives nothing or one fails, and reports each id as it arrives.
  /// A notice that several jobs share is given once. All get the environment, folder and limits
  /// that the process has at the start of the call.
  Batch submit_each(const std::function<std::optional<JobRequest>()>& next,
                    const std::function<void(const Submission&)>& on_submitted = {},
                    const SubmitOptions& options = {});
  Batch submit_each(std::span<const JobRequest> requests,
                    const std::function<void(const Submission&)>& on_submitted = {},
                    const SubmitOptions& options = {});

  /// Submits with push, and waits as wait() does.
  JobStatus submit_and_wait(const JobRequest& request, const WaitOptions& options = {});

  /// One request for each of a few jobs, or one for many. What the controller has forgotten comes
  /// from one run of sacct. Failures go in JobStatus::error.
  [[nodiscard]] JobStatus status(const JobId& job, const StatusOptions& options = {}) const;
  [[nodiscard]] std::vector<JobStatus> status(std::span<const JobId> jobs,
                                              const StatusOptions& options = {}) const;

  /// Those of the jobs that have not finished, as they were given. One that the controller has no
  /// record of is left out. Throws Error if it is not known of one, so that an outage does not pass
  /// for an empty queue.
  [[nodiscard]] std::vector<JobId> active(std::span<const JobId> jobs) const;

  /// The caller's jobs on the default clusters; one request a cluster. A cluster that does not
  /// answer gives one entry, with id 0 and the error.
  [[nodiscard]] std::vector<JobStatus> own_jobs(const StatusOptions& options = {}) const;

  /// The caller's jobs that have ended, from accounting, in the order of their ends. Throws Error.
  [[nodiscard]] std::vector<JobStatus> history(const HistoryOptions& options = {}) const;

  /// Every host of the allocation. Throws Error if the whole list cannot be had.
  [[nodiscard]] std::vector<std::string> nodes(const JobId& job) const;

  /// Waits through outages. After a deadline or a stop, the status is the last one seen.
  JobStatus wait(const JobId& job, const WaitOptions& options = {});
  WaitResult wait(std::span<const JobId> jobs, const WaitOptions& options = {});

  /// Reports the changes of all the caller's jobs, new ones too, until the deadline or the stop.
  /// If neither the client nor SLURM_CLUSTERS names clusters, it takes all that answer. Throws
  /// Error.
  WaitEnd watch_own_jobs(const WaitOptions& options);

  /// Where a job's output goes: an entry for each task, in index order. Throws Error if the job
  /// is not found.
  [[nodiscard]] std::vector<LogFile> log_files(const JobId& job, Stream stream = Stream::out) const;

  /// Gives a job's output to `sink`: an array's in index order, and a file that tasks share once.
  /// Throws Error if the job is not found.
  LogResult logs(const JobId& job, const Sink& sink, const LogOptions& options = {});

  /// Submits a job, and passes on its two streams as they are written. They go through files that
  /// it removes, unless the request itself names them. Whatever ends the call early cancels the
  /// job: a deadline, a stop, or an exception from a sink. Throws as submit() does.
  LogResult run(JobRequest request, const RunOptions& options);

  /// One request. A job that has already ended is no error. Throws Error.
  void cancel(const JobId& job);

  // These go on past errors, and give one result a job.

  [[nodiscard]] std::vector<ActionResult> cancel(std::span<const JobId> jobs);
  /// Signals what runs. A job that has already ended is no error; one that has not started is.
  [[nodiscard]] std::vector<ActionResult> signal(std::span<const JobId> jobs, int signal,
                                                 SignalTarget target = SignalTarget::job);
  [[nodiscard]] std::vector<ActionResult> hold(std::span<const JobId> jobs);
  [[nodiscard]] std::vector<ActionResult> release(std::span<const JobId> jobs);
  /// Slurm lets a requeued job wait about two minutes before it starts again.
  [[nodiscard]] std::vector<ActionResult> requeue(std::span<const JobId> jobs,
                                                  const RequeueOptions& options = {});

 private:
  std::shared_ptr<Session> session_;
};

}  // namespace sdirect
