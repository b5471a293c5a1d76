#include <fmt/format.h>

#include <set>

#include "client/obstacles.hpp"
#include "client/placement.hpp"
#include "client/survey.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/site.hpp"
#include "track/watcher.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// The budgets that all of a process's waits share.
class Budgets {
 public:
  static Budget of(const std::string& cluster) {
    const std::scoped_lock lock(mutex_);
    return all_[cluster];
  }
  static void spend(const std::string& cluster, std::size_t requests) {
    const std::scoped_lock lock(mutex_);
    all_[cluster].spend(requests, Clock::now());
  }

 private:
  static inline std::mutex mutex_;
  static inline std::map<std::string, Budget> all_;
};

/// Carries out what a watcher decides.
class Wait {
 public:
  Wait(Session& session, std::span<const JobId> jobs, const WaitOptions& options)
      : session_(&session), options_(&options), watcher_(options), obstacles_(session) {
    // Even a wait that may not last is given the time for one look.
    limit_.stop = options.stop;
    if (options.deadline) limit_.deadline = std::max(*options.deadline, Clock::now() + 500ms);
    try {
      ledgers_ = open_ledgers(session, jobs, limit_);
    } catch (const slurm::Abandoned&) {
      for (const JobId& job : jobs) ledgers_.emplace_back(job);
      abandoned_ = true;
    }
    answered_.resize(ledgers_.size());
    finals_.resize(ledgers_.size());
    for (std::size_t job = 0; job < ledgers_.size(); ++job) enrol(job);
  }

  WaitResult run() {
    std::optional<WaitEnd> end;
    try {
      while (!abandoned_ && !(end = step())) continue;
      look_at_unseen();
    } catch (const slurm::Abandoned&) {
      abandoned_ = true;
    }
    const WaitEnd cut_short =
        options_->stop.stop_requested() ? WaitEnd::stopped : WaitEnd::timed_out;
    for (std::size_t job = 0; job < ledgers_.size(); ++job) {
      if (!watcher_.done(job)) finals_[job] = final_status(job);
    }
    return {.end = end.value_or(cut_short), .jobs = std::move(finals_), .first = watcher_.first()};
  }

 private:
  void add_cluster(const std::string& cluster, Clock::time_point now) {
    const Preferences preferences = session_->configuration().for_cluster(cluster);
    const Schedule::Bounds bounds{
        .fixed = options_->interval,
        .site_floor = preferences.min_poll_interval.value_or(0ms),
        .min_job_age = cluster == slurm::site().cluster ? slurm::site().local.min_job_age : 0s};
    const auto seed = static_cast<std::uint32_t>(now.time_since_epoch().count());
    watcher_.add_cluster(cluster, Schedule(now, bounds, seed), slurm::push_has_arrived());
  }

  void enrol(std::size_t number) {
    const Ledger& ledger = ledgers_[number];
    const JobId& job = ledger.job();
    const auto now = Clock::now();
    if (clusters_.insert(job.cluster).second) add_cluster(job.cluster, now);

    const auto expected = session_->expected(job);
    const bool pushed = expected && expected->pushed && !job.task && job.tasks.empty();
    if (expected && expected->indices && !ledger.family().knows_indices())
      ledger.family().set_submitted(*expected->indices);
    // The two clocks may differ a little.
    if (expected) ledger.family().submitted_after(expected->sent - 5s);
    const bool fresh =
        pushed && now < expected->submitted + 100ms && options_->until == Until::finished;
    if (fresh) pushes_.rewind_to(expected->pushes);
    watcher_.add_job(job, pushed, fresh, expected && (expected->indices || expected->heterogeneous),
                     now);
    if (ledger.failure()) observe(number);
  }

  void observe(std::size_t job) {
    answered_[job] = true;
    const Ledger& ledger = ledgers_[job];
    JobStatus status = ledger.brief();
    obstacles_.mention(status, ledger.doubt());
    obstacles_.mark_if_blocked(status);
    watcher_.observe(job, status, ledger.doubt(), Clock::now());
    // Looks at other parts of its family must not change what ended its wait.
    if (watcher_.done(job)) finals_[job] = final_status(job);
  }

  /// Sleeps until the next look or push, and deals with it.
  std::optional<WaitEnd> step() {
    if (const auto end = watcher_.verdict(Clock::now())) return end;
    const Watcher::Look next = watcher_.next(Budgets::of);
    const auto wake = std::min(next.due, options_->deadline.value_or(next.due));
    const std::vector<slurm::Push> pushes = pushes_.wait(wake, options_->stop);
    for (const slurm::Push& push : pushes) {
      if (push.message) {
        session_->notify(fmt::format("message for job {}: {}", push.raw_id, *push.message));
      } else {
        watcher_.pushed(push.raw_id, Clock::now());
      }
    }
    if (Clock::now() >= next.due && !options_->stop.stop_requested()) look(next);
    return std::nullopt;
  }

  void look(const Watcher::Look& look) {
    const std::vector<std::size_t> jobs = watcher_.jobs_of(look);
    std::vector<Ledger*> ledgers;
    ledgers.reserve(jobs.size());
    for (const std::size_t job : jobs) ledgers.push_back(&ledgers_[job]);

    const auto started = Clock::now();
    Survey survey(look.cluster, {.few = Watcher::few, .recall = {.live = false}, .limit = limit_});
    try {
      survey.look(ledgers);
      Budgets::spend(look.cluster, obstacles_.follow_chains(look.cluster, ledgers, limit_));
      if (outages_.erase(look.cluster) > 0) session_->notify(look.cluster + " answers again");
    } catch (const Unreachable& error) {
      if (outages_.emplace(look.cluster, as_job_error(error)).second) {
        session_->notify(fmt::format("{}; still waiting", error.what()));
      }
    } catch (const Error& error) {
      outages_.erase(look.cluster);
      for (Ledger* ledger : ledgers) ledger->give_up(as_job_error(error));
    }
    Budgets::spend(look.cluster, survey.requests());
    if (!outages_.contains(look.cluster)) {
      for (const std::size_t job : jobs) observe(job);
    }
    watcher_.looked(look, started, Clock::now());
  }

  /// A wait can end before a cluster's first turn. Its jobs still deserve a status.
  void look_at_unseen() {
    std::set<std::string> unseen;
    for (std::size_t job = 0; job < ledgers_.size(); ++job) {
      if (!answered_[job]) unseen.insert(ledgers_[job].job().cluster);
    }
    if (abandoned_ || options_->stop.stop_requested()) return;
    limit_.deadline = Clock::now() + 500ms;
    for (const std::string& cluster : unseen) {
      if (!outages_.contains(cluster)) look({Clock::now(), cluster});
    }
  }

  JobStatus final_status(std::size_t job) {
    Ledger& ledger = ledgers_[job];
    if (!answered_[job]) {
      const auto outage = outages_.find(ledger.job().cluster);
      ledger.give_up(outage != outages_.end() ? outage->second
                                              : JobError{ErrorKind::unreachable,
                                                         "the wait ended before Slurm answered"});
    }
    JobStatus status = ledger.report(slurm::merge_hosts, options_->tasks);
    obstacles_.mark_if_blocked(status);
    if (status.finished && !status.job.task && status.job.tasks.empty())
      session_->forget(status.job);
    return status;
  }

  Session* session_;
  const WaitOptions* options_;
  slurm::Limit limit_;
  Watcher watcher_;
  Obstacles obstacles_;
  slurm::PushReader pushes_;
  std::vector<Ledger> ledgers_;
  std::vector<bool> answered_;
  std::vector<JobStatus> finals_;
  std::set<std::string> clusters_;
  std::map<std::string, JobError> outages_;
  bool abandoned_ = false;
};

}  // namespace

WaitResult Client::wait(std::span<const JobId> jobs, const WaitOptions& options) {
  return Wait(*session_, jobs, options).run();
}

JobStatus Client::wait(const JobId& job, const WaitOptions& options) {
  return std::move(wait({&job, 1}, options).jobs.front());
}

}  // namespace sdirect
