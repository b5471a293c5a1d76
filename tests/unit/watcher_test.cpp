#include "track/watcher.hpp"

#include <utility>
#include "support/checks.hpp"

namespace {

using namespace sdirect;
using namespace std::chrono_literals;
using Time = Watcher::Time;

/// A watcher on a made-up clock, whose jobs all have one status.
class Simulation {
 public:
  explicit Simulation(std::uint32_t jobs, bool pushed = false, WaitOptions options = {},
                      Schedule::Bounds bounds = {})
      : watcher(std::move(options)) {
    watcher.add_cluster("alpha", Schedule(now, bounds, 1), false);
    for (std::uint32_t id = 1; id <= jobs; ++id) {
      watcher.add_job({.cluster = "alpha", .id = id}, pushed, false, false, now);
    }
    status.state = JobState::running;
  }

  /// Makes the next look, and gives the time since the one before.
  Schedule::Gap look() {
    const Watcher::Look next = watcher.next([&](const std::string&) { return budget_; });
    const Time before = std::exchange(now, std::max(now, next.due));
    const std::vector<std::size_t> jobs = watcher.jobs_of(next);
    const std::size_t cost = jobs.size() <= Watcher::few ? jobs.size() : 1;
    budget_.spend(cost, now);
    requests += cost;
    for (const std::size_t job : jobs) watcher.observe(job, status, doubt, now);
    watcher.looked(next, now, now);
    return now - before;
  }

  void run_for(Schedule::Gap time) {
    for (const Time end = now + time; now < end;) look();
  }

  Time now = Time() + 1h;
  Watcher watcher;
  JobStatus status;
  Doubt doubt = Doubt::none;
  std::size_t requests = 0;

 private:
  Budget budget_;
};

bool near(Schedule::Gap gap, Schedule::Gap wanted) {
  return gap >= wanted * 89 / 100 && gap <= wanted * 111 / 100;
}

}  // namespace

TEST_CASE("polls slow down while nothing changes, and speed up when something does") {
  Simulation wait(1);
  CHECK(wait.look() == 0s);
  CHECK(near(wait.look(), 250ms));
  wait.run_for(10min);
  CHECK(near(wait.look(), 10s));
  wait.status.state = JobState::suspended;
  wait.look();
  CHECK(near(wait.look(), 250ms));
}

TEST_CASE("a listing of very many jobs is made more rarely") {
  Simulation wait(10'000);
  wait.look();
  CHECK(near(wait.look(), 7s));
}

TEST_CASE("no number of jobs or interval takes a wait past its budget") {
  const std::uint32_t jobs = GENERATE(1U, 3U, 4U, 500U);
  Simulation wait(jobs, false, {}, {.fixed = 1ms});
  wait.run_for(100s);
  CHECK(wait.requests > 100);
  CHECK(wait.requests <= 100 + Budget::capacity + Watcher::few);
}

TEST_CASE("the site's floor beats the caller's interval") {
  Simulation wait(1, false, {}, {.fixed = 1ms, .site_floor = 30s});
  wait.look();
  CHECK(wait.look() == 30s);
}

TEST_CASE("two polls fit into the time for which a finished job is kept") {
  Simulation wait(1, false, {}, {.min_job_age = 4s});
  wait.run_for(10min);
  CHECK(near(wait.look(), 2s));
}

TEST_CASE("a push is a hint to look at once, and again at doubling gaps") {
  Simulation wait(1, true);
  wait.run_for(10min);
  wait.status.state = JobState::completed;
  wait.status.flags = {"COMPLETING"};
  wait.watcher.pushed(1, wait.now);
  CHECK(wait.look() == 0s);
  const Schedule::Gap first = wait.look();
  CHECK(first < 10ms);
  CHECK(wait.look() == first * 2);
  CHECK_FALSE(wait.watcher.verdict(wait.now));
  wait.status.finished = true;
  wait.look();
  CHECK(wait.watcher.verdict(wait.now) == WaitEnd::done);
}

TEST_CASE("a job that stays pending ends the wait when its time is up, not at the next poll") {
  Simulation wait(1, false, {.max_pending = 100s}, {.fixed = 1h});
  wait.status.state = JobState::pending;
  wait.look();
  CHECK_FALSE(wait.watcher.verdict(wait.now));
  CHECK(wait.look() == 100s);
  CHECK(wait.watcher.verdict(wait.now) == WaitEnd::pending_too_long);
}

TEST_CASE("an answer that accounting may still change is asked for again, but not for ever") {
  const auto [doubt, grace] = GENERATE(table<Doubt, Schedule::Gap>(
      {{Doubt::accounting_behind, 30s}, {Doubt::accounting_down, 5min}}));
  Simulation wait(1);
  wait.status.finished = true;
  wait.doubt = doubt;
  const Time start = wait.now;
  while (!wait.watcher.verdict(wait.now)) wait.look();
  CHECK(wait.now - start >= grace);
  CHECK(wait.now - start < grace + 12s);
}
