#include "track/watcher.hpp"

#include <algorithm>
#include <utility>

namespace sdirect {
namespace {

using namespace std::chrono_literals;

// How long a wait asks again before it settles for what it has.
constexpr auto grace_while_behind = 30s;
constexpr auto grace_while_down = 5min;
// Polls leave this much of the budget to the looks that follow a push.
constexpr std::size_t kept_for_chase = 6;

std::string fingerprint_of(const JobStatus& status) {
  std::string text(to_string(status.state));
  text += std::to_string(status.restarts.value_or(0));
  for (const std::string& flag : status.flags) text += flag;
  for (const auto& [state, count] : status.counts) {
    text.append(to_string(state)).append(std::to_string(count));
  }
  return text;
}

std::size_t cost_of(std::size_t jobs) { return jobs <= Watcher::few ? jobs : 1; }

}  // namespace

void Watcher::add_cluster(const std::string& name, const Schedule& schedule, bool push_proved) {
  clusters_.emplace(name, Cluster{.schedule = schedule, .push_proved = push_proved});
}

std::size_t Watcher::add_job(const JobId& job, bool pushed, bool fresh, bool is_array, Time now) {
  const std::size_t number = added_++;
  jobs_[number] = {.cluster = job.cluster, .pushed = pushed, .is_array = is_array};
  ++unfinished_;
  Cluster& cluster = clusters_.at(job.cluster);
  if (cluster.active.empty() && fresh) cluster.schedule.polled(now, now, true, false);
  if (!fresh) cluster.schedule.poll_by(now);
  cluster.active.push_back(number);
  if (!pushed) return number;
  ++cluster.awaiting_push;
  pushed_by_id_.emplace(job.id, number);
  if (is_array) pushed_families_.push_back(number);
  return number;
}

void Watcher::hinted(const std::string& cluster, Time now) {
  Schedule& schedule = clusters_.at(cluster).schedule;
  if (schedule.adapts()) schedule.poll_by(now);
}

Watcher::Look Watcher::next(const std::function<Budget(const std::string&)>& budget_of) const {
  Look earliest{.due = Time::max(), .cluster = ""};
  for (const auto& [name, cluster] : clusters_) {
    if (cluster.active.empty() && aim_ != Aim::newcomers) continue;
    const Budget budget = budget_of(name);
    const std::size_t kept = cluster.awaiting_push > 0 ? kept_for_chase : 0;
    const std::size_t poll_cost = aim_ == Aim::newcomers ? 1 : cost_of(cluster.active.size());
    // Like a plain status, a wait's first look never queues.
    const Time afforded = cluster.looked ? budget.available(poll_cost + kept) : Time{};
    if (const Time due = std::max(cluster.schedule.next_poll(), afforded); due < earliest.due) {
      earliest = {due, name, false};
    }
    if (const auto chase = cluster.schedule.next_chase(); chase && cluster.chased > 0) {
      const Time due = std::max(*chase, budget.available(cost_of(cluster.chased)));
      if (due <= earliest.due) earliest = {due, name, true};
    }
  }
  return earliest;
}

std::vector<std::size_t> Watcher::jobs_of(const Look& look) const {
  std::vector<std::size_t> numbers = clusters_.at(look.cluster).active;
  if (look.chase) std::erase_if(numbers, [&](std::size_t job) { return !jobs_.at(job).chased; });
  return numbers;
}

void Watcher::finish(std::size_t job, const JobStatus& status) {
  jobs_.at(job).done = true;
  --unfinished_;
  // Of several that one look finds, the first is the one that got there first.
  const auto reached = options_.until == Until::started ? status.start_time : status.end_time;
  const auto time = reached.value_or(std::chrono::sys_seconds::max());
  if (options_.any && (!first_ || time < first_time_)) {
    first_ = job;
    first_time_ = time;
  }
}

void Watcher::watch_pending(Job& job, const JobStatus& status, Time now) {
  if (status.state != JobState::pending || !options_.max_pending) {
    job.pending_since.reset();
    return;
  }
  const Time since = job.pending_since.value_or(now);
  job.pending_since = since;
  if (now >= since + *options_.max_pending) pending_too_long_ = true;
}

void Watcher::observe(std::size_t number, const JobStatus& status, Doubt doubt, Time now) {
  Job& job = jobs_.at(number);
  std::string fingerprint = fingerprint_of(status);
  if (fingerprint != job.fingerprint) clusters_.at(job.cluster).changed = true;
  job.fingerprint = std::move(fingerprint);
  job.chased =
      job.chased && status.has_flag("COMPLETING") && !status.counts.contains(JobState::pending);
  watch_pending(job, status, now);

  if (std::exchange(job.doubt, doubt) != doubt) job.in_doubt_since = now;
  const Schedule::Gap grace =
      doubt == Doubt::accounting_down ? grace_while_down : grace_while_behind;
  if (doubt == Doubt::outage || (doubt != Doubt::none && now < job.in_doubt_since + grace)) return;
  const bool started = options_.until == Until::started && status.start_time;
  if (status.finished || status.error || started) finish(number, status);
}

void Watcher::looked(const Look& look, Time started, Time now, bool listed) {
  Cluster& cluster = clusters_.at(look.cluster);
  std::erase_if(cluster.active, [&](std::size_t job) { return jobs_.at(job).done; });
  const auto count = [&](auto holds) {
    return static_cast<std::size_t>(std::ranges::count_if(
        cluster.active, [&](std::size_t job) { return holds(jobs_.at(job)); }));
  };
  cluster.awaiting_push = count([](const Job& job) { return job.pushed; });
  cluster.chased = count([](const Job& job) { return job.chased; });
  if (look.chase) {
    cluster.schedule.chased(now, cluster.chased > 0);
    return;
  }
  // An array's push comes only at its end, and its tasks are purged before that.
  const bool trusts_push = cluster.push_proved && aim_ == Aim::end &&
                           options_.until == Until::finished &&
                           count([](const Job& job) { return !job.pushed || job.is_array; }) == 0;
  cluster.schedule.polled(started, now, cluster.changed, trusts_push,
                          listed ? cluster.active.size() : 0);
  cluster.looked = true;
  cluster.changed = false;
  for (const std::size_t job : cluster.active) {
    const auto since = jobs_.at(job).pending_since;
    if (since && options_.max_pending && *since + *options_.max_pending > now) {
      cluster.schedule.poll_by(*since + *options_.max_pending);
    }
  }
}

void Watcher::chase(std::size_t number, Time now) {
  Job& job = jobs_.at(number);
  if (job.done) return;
  Cluster& cluster = clusters_.at(job.cluster);
  if (!job.chased) ++cluster.chased;
  job.chased = true;
  cluster.schedule.pushed(now);
}

void Watcher::pushed(std::uint32_t raw_id, Time now) {
  const auto [first, last] = pushed_by_id_.equal_range(raw_id);
  for (auto named = first; named != last; ++named) {
    clusters_.at(jobs_.at(named->second).cluster).push_proved = true;
    chase(named->second, now);
  }
  if (first != last) return;
  for (const std::size_t job : pushed_families_) chase(job, now);
}

std::optional<WaitEnd> Watcher::verdict(Time now) const {
  if (aim_ != Aim::newcomers && (unfinished_ == 0 || first_)) return WaitEnd::done;
  if (options_.stop.stop_requested()) return WaitEnd::stopped;
  if (pending_too_long_) return WaitEnd::pending_too_long;
  if (options_.deadline && now >= *options_.deadline) return WaitEnd::timed_out;
  return std::nullopt;
}

}  // namespace sdirect
