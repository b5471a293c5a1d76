#include "client/wait.hpp"

#include <fmt/format.h>

#include "client/budgets.hpp"
#include "client/survey.hpp"
#include "model/error.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"
#include "track/changes.hpp"

namespace sdirect {

using namespace std::chrono_literals;

namespace {

JobError no_answer() { return {ErrorKind::unreachable, "the wait ended before Slurm answered"}; }

}  // namespace

JobStatus never_answered(const JobId& job) {
  JobStatus status;
  status.job = job;
  status.error = no_answer();
  return status;
}

slurm::Limit Wait::limit_of(const WaitOptions& options) {
  slurm::Limit limit{.stop = options.stop};
  if (options.deadline) limit.deadline = std::max(*options.deadline, Clock::now() + 500ms);
  return limit;
}

Wait::Wait(Session& session, std::vector<Ledger> ledgers, const WaitOptions& options, Chore chore)
    : session_(&session),
      options_(&options),
      limit_(limit_of(options)),
      chore_(std::move(chore)),
      watcher_(options, chore_ || options.on_change ? Watcher::Aim::changes : Watcher::Aim::end),
      obstacles_(session, options.warn) {
  for (Ledger& ledger : ledgers) enrol(std::move(ledger), entries_.size());
}

Wait::Wait(Session& session, const std::vector<std::string>& clusters, bool optional,
           const WaitOptions& options)
    : session_(&session),
      options_(&options),
      limit_(limit_of(options)),
      watcher_(options, Watcher::Aim::newcomers),
      obstacles_(session, options.warn),
      roster_(std::in_place) {
  for (const std::string& name : clusters) {
    add_cluster(name);
    clusters_[name].optional = optional && name != slurm::site().cluster;
  }
}

WaitResult Wait::run() {
  std::vector<std::size_t> refused;
  for (const auto& [job, entry] : entries_) {
    if (entry.ledger.failure()) refused.push_back(job);
  }
  observe("", refused);

  std::optional<WaitEnd> end;
  try {
    while (!(end = step())) continue;
    look_at_unseen();
  } catch (const slurm::Abandoned&) {
    if (!end) end = cut_short(*options_);
  }
  WaitResult result{.end = end.value_or(WaitEnd::done), .jobs = {}, .first = watcher_.first()};
  if (roster_) return result;
  result.jobs.reserve(entries_.size());
  for (auto next = entries_.begin(); next != entries_.end(); next = entries_.erase(next)) {
    Entry& entry = next->second;
    result.jobs.push_back(entry.final ? std::move(*entry.final) : final_status(entry));
  }
  return result;
}

void Wait::add_cluster(const std::string& name) {
  if (!clusters_.try_emplace(name).second) return;
  const Preferences preferences = session_->configuration().for_cluster(name);
  const Schedule::Bounds bounds{
      .fixed = options_->interval,
      .site_floor = preferences.min_poll_interval.value_or(0ms),
      .min_job_age = name == slurm::site().cluster ? slurm::site().local.min_job_age : 0s};
  const auto now = Clock::now();
  const auto seed = static_cast<std::uint32_t>(now.time_since_epoch().count());
  watcher_.add_cluster(name, Schedule(now, bounds, seed), slurm::push_has_arrived());
}

std::size_t Wait::enrol(Ledger ledger, std::size_t position) {
  const JobId job = ledger.job();
  add_cluster(job.cluster);
  const auto now = Clock::now();
  const auto expected = session_->expected(job);
  const bool pushed = !roster_ && expected && expected->pushed && !job.task && job.tasks.empty();
  if (expected && expected->indices && !ledger.family().knows_indices())
    ledger.family().set_submitted(*expected->indices);
  // The two clocks may differ a little.
  if (expected) ledger.family().submitted_after(expected->sent - 5s);
  const bool fresh =
      pushed && now < expected->submitted + 100ms && !chore_ && options_->until == Until::finished;
  if (fresh) pushes_.rewind_to(expected->pushes);
  const std::size_t number = watcher_.add_job(
      job, pushed, fresh, expected && (expected->indices || expected->heterogeneous), now);
  entries_.emplace(number, Entry{std::move(ledger), position});
  return number;
}

/// Sleeps until the next look, chore or push, and deals with it.
std::optional<WaitEnd> Wait::step() {
  if (const auto end = watcher_.verdict(Clock::now())) return end;
  const Watcher::Look next = watcher_.next(Budgets::of);
  const auto wake = std::min({next.due, next_chore_, options_->deadline.value_or(next.due)});
  for (const slurm::Push& push : pushes_.wait(wake, options_->stop)) {
    if (push.message) {
      session_->notify(fmt::format("message for job {}: {}", push.raw_id, *push.message));
    } else {
      watcher_.pushed(push.raw_id, Clock::now());
    }
  }
  if (options_->stop.stop_requested()) return std::nullopt;
  if (Clock::now() >= next.due) {
    look(next);
    do_chore(clusters_.contains(next.cluster) && !clusters_[next.cluster].outage);
  } else if (Clock::now() >= next_chore_) {
    do_chore(false);
  }
  return std::nullopt;
}

void Wait::do_chore(bool looked) {
  if (!chore_) return;
  const ChoreResult result = chore_(looked);
  next_chore_ = result.again;
  if (result.hint) watcher_.hinted(entries_.at(0).ledger.job().cluster, Clock::now());
}

std::vector<Ledger*> Wait::ledgers_of(std::span<const std::size_t> jobs) {
  std::vector<Ledger*> ledgers;
  ledgers.reserve(jobs.size());
  for (const std::size_t job : jobs) ledgers.push_back(&entries_.at(job).ledger);
  return ledgers;
}

void Wait::look(const Watcher::Look& look) {
  std::vector<std::size_t> jobs = watcher_.jobs_of(look);
  Cluster& cluster = clusters_.at(look.cluster);
  const auto started = Clock::now();
  std::optional<std::size_t> records;
  try {
    if (look.chase || !glance(look.cluster, ledgers_of(jobs))) records = survey(look.cluster, jobs);
    if (std::exchange(cluster.outage, std::nullopt))
      session_->notify(look.cluster + " answers again");
    cluster.optional = false;
  } catch (const Error& error) {
    if (cluster.optional) {
      session_->notify(fmt::format("{}; leaving it out", error.what()));
      watcher_.forget_cluster(look.cluster);
      clusters_.erase(look.cluster);
      return;
    }
    if (failed(look.cluster, error, jobs)) records = 0;
  }
  // What the caller does with the changes is no work for the controller.
  const auto took = Clock::now() - started;
  if (records) {
    const bool changed = observe(look.cluster, jobs);
    if (!look.chase) cluster.glances.listed(started, *records, changed);
  }
  watcher_.looked(look, Clock::now() - took, Clock::now(), records.has_value());
  for (const std::size_t job : jobs) {
    if (!roster_ || !watcher_.done(job)) continue;
    roster_->drop(entries_.at(job).ledger.job());
    entries_.erase(job);
    watcher_.forget_job(job);
  }
}

/// True if the jobs' stamps prove that no listing is needed.
bool Wait::glance(const std::string& cluster, std::span<Ledger* const> ledgers) {
  Cluster& state = clusters_.at(cluster);
  const auto now = Clock::now();
  if (!slurm::has_stamps(cluster) || state.outage || options_->max_pending ||
      !state.glances.worthwhile(now))
    return false;
  Stamps own_stamps;
  std::vector<std::uint32_t> ids;
  for (const Ledger* ledger : ledgers) {
    const Family& family = ledger->family();
    const std::uint32_t id = family.number().id;
    if (!family.on_controller() || family.history().asked || family.alias() || is_federated(id))
      return false;
    if (!roster_ && own_stamps.emplace(id, family.stamp()).second) ids.push_back(id);
  }
  Budgets::spend(cluster, 1);
  try {
    const Stamps found = slurm::load_stamps(cluster, std::move(ids), limit_);
    if (!state.glances.unchanged(roster_ ? roster_->stamps(cluster) : own_stamps, found))
      return false;
  } catch (const Refused&) {
    return false;
  }
  const auto quiet = std::chrono::floor<std::chrono::seconds>(now - state.glances.last_listing());
  for (const Ledger* ledger : ledgers) ledger->family().unchanged_for(quiet);
  return true;
}

/// Adds the newcomers to `jobs`, and gives the number of records that came.
std::size_t Wait::survey(const std::string& cluster, std::vector<std::size_t>& jobs) {
  const std::vector<Ledger*> ledgers = ledgers_of(jobs);
  // A caller who is shown a live array needs its purged tasks too.
  Clock::time_point& next_recall = clusters_.at(cluster).next_recall;
  const bool live = (chore_ || options_->on_change) && Clock::now() >= next_recall;
  if (live) next_recall = Clock::now() + 1min;
  Survey survey(cluster, {.few = Watcher::few,
                          .recall = {.live = live, .scripts_of_live = !roster_},
                          .limit = limit_});
  try {
    if (roster_) {
      roster_->begin_listing(cluster);
      const auto wanted = std::bind_front(&Roster::wants, &*roster_, cluster);
      for (Ledger& ledger : survey.own_jobs(ledgers, wanted)) {
        const std::size_t position = roster_->follow(ledger.job());
        jobs.push_back(enrol(std::move(ledger), position));
      }
      roster_->end_listing(cluster);
    } else {
      survey.look(ledgers);
      Budgets::spend(cluster, obstacles_.follow_chains(cluster, ledgers, limit_));
    }
  } catch (const Error&) {
    Budgets::spend(cluster, survey.requests());
    throw;
  }
  Budgets::spend(cluster, survey.requests());
  return survey.records();
}

/// True if the error is the jobs' answer, and no outage.
bool Wait::failed(const std::string& cluster, const Error& error,
                  std::span<const std::size_t> jobs) {
  std::optional<JobError>& outage = clusters_.at(cluster).outage;
  if (dynamic_cast<const Unreachable*>(&error) != nullptr) {
    if (!outage) session_->notify(fmt::format("{}; still waiting", error.what()));
    outage = outage.value_or(as_job_error(error));
    return false;
  }
  if (roster_) throw;
  outage.reset();
  for (Ledger* ledger : ledgers_of(jobs)) ledger->give_up(as_job_error(error));
  return true;
}

/// Tells the watcher and the caller what the ledgers say now. True if any has changed.
bool Wait::observe(const std::string& cluster, std::span<const std::size_t> jobs) {
  std::vector<std::size_t> changed;
  std::vector<std::size_t> ended;
  for (const std::size_t job : jobs) {
    Entry& entry = entries_.at(job);
    JobStatus status = entry.ledger.brief();
    const Doubt doubt = entry.ledger.doubt();
    obstacles_.mention_outage(status, doubt);
    // Its owner may yet cancel it, which a watch of all jobs is to show.
    if (!roster_) obstacles_.mark_if_blocked(status);
    watcher_.observe(job, status, doubt, Clock::now());
    if (watcher_.done(job)) ended.push_back(job);
    // A status that is in doubt is no news yet.
    if (doubt != Doubt::none && !watcher_.done(job)) {
      entry.digest = entry.digest.value_or(0);
      continue;
    }
    const std::size_t digest = digest_of(status, options_->forecasts);
    if (std::exchange(entry.digest, digest) != digest) changed.push_back(job);
  }
  if (options_->explain && !cluster.empty() && !changed.empty())
    Budgets::spend(cluster, explainer_.explain(cluster, ledgers_of(changed), limit_));

  // Looks at other parts of its family must not change what ended its wait.
  for (const std::size_t job : ended) {
    Entry& entry = entries_.at(job);
    if (!roster_) entry.final = std::make_unique<JobStatus>(final_status(entry));
  }
  for (const std::size_t job : changed) obstacles_.mention_reason(entries_.at(job).ledger);
  // In pieces, so that the first look at many jobs does not hold them all twice.
  constexpr std::size_t most_at_once = 1000;
  std::vector<JobChange> changes;
  for (std::size_t at = 0; options_->on_change && at < changed.size(); ++at) {
    const Entry& entry = entries_.at(changed[at]);
    changes.push_back({entry.position, full_status(entry)});
    if (changes.size() < most_at_once && at + 1 < changed.size()) continue;
    options_->on_change(changes);
    changes.clear();
  }
  return !changed.empty();
}

/// A wait can end before a cluster's first turn. Its jobs still deserve a status.
void Wait::look_at_unseen() {
  std::set<std::string> unseen;
  for (const auto& [job, entry] : entries_) {
    if (!entry.digest) unseen.insert(entry.ledger.job().cluster);
  }
  if (options_->stop.stop_requested()) return;
  limit_.deadline = Clock::now() + 500ms;
  for (const std::string& cluster : unseen) {
    if (!clusters_.at(cluster).outage) look({Clock::now(), cluster});
  }
}

JobStatus Wait::full_status(const Entry& entry) const {
  JobStatus status = entry.ledger.report(slurm::merge_hosts, options_->tasks);
  if (!roster_) obstacles_.mark_if_blocked(status);
  return status;
}

JobStatus Wait::final_status(Entry& entry) {
  if (!entry.digest) {
    entry.ledger.give_up(clusters_.at(entry.ledger.job().cluster).outage.value_or(no_answer()));
  }
  JobStatus status = full_status(entry);
  if (status.finished && !status.job.task && status.job.tasks.empty()) session_->forget(status.job);
  return status;
}

}  // namespace sdirect
