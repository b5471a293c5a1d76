#include <fmt/format.h>

#include "history/past_jobs.hpp"
#include "support/checks.hpp"
#include "track/chains.hpp"
#include "track/ledger.hpp"

namespace {

using namespace sdirect;
using namespace std::chrono_literals;

std::string row(std::string_view id, int raw, std::string_view state, int submit,
                std::string_view ending = "0:0") {
  return fmt::format("{}|{}|{}|{}|0:0|n1|1|u|p|{}|{}|{}|1|1-02:03:04||j|/w|sbatch j|5|mem=2G||||\n",
                     id, raw, state, ending, submit, submit + 1, submit + 2);
}

std::vector<PastJob> jobs_in(const std::string& text) {
  return history::sort_into_jobs(history::read_rows(text, {"|", 2411}), "alpha", {7})[7];
}

JobStatus status_in(const std::string& text) { return jobs_in(text).back().records.front().status; }

Record record(std::uint32_t id, JobState state, int submit, int restarts = 0) {
  Record made;
  made.owner = 1;
  made.status.job = {.cluster = "alpha", .id = id};
  made.status.source = StatusSource::controller;
  made.status.state = state;
  made.status.submit_time = std::chrono::sys_seconds(std::chrono::seconds(submit));
  made.status.restarts = restarts;
  return made;
}

Record waiting(std::uint32_t id, const std::string& dependency) {
  Record made = record(id, JobState::pending, 0);
  made.dependency = dependency;
  made.status.reason = dependency.ends_with("(failed)") ? failed_dependency : "Dependency";
  return made;
}

}  // namespace

TEST_CASE("accounting's out-of-memory kill has failed, and has no signal 125") {
  const JobStatus status = status_in(row("7", 7, "OUT_OF_MEMORY", 10, GENERATE("0:125", "0:0")));
  CHECK(status.state == JobState::out_of_memory);
  CHECK_FALSE(status.signal);
  CHECK(status.shell_code() == 1);
}

TEST_CASE("a job's use is its own CPU time, and the highest memory among its steps") {
  const JobStatus status =
      status_in(row("7", 7, "COMPLETED", 10) +
                "7.0|7.0|COMPLETED|0:0||n1||||11|11|12|1|00:01.500|2.50K|a||||||||\n"
                "7.1|7.1|COMPLETED|0:0||n1||||11|11|12|1|00:01.500|2000|b||||||||\n");
  CHECK(status.usage.cpu_time == 26h + 3min + 4s);
  CHECK(status.usage.peak_memory_bytes == 2560);
}

TEST_CASE("a state that is newer than the build is shown, and is no verdict") {
  const JobStatus status = status_in(row("7", 7, "EVAPORATED", 10));
  CHECK(status.flags == std::vector<std::string>{"EVAPORATED"});
  CHECK_FALSE(status.shell_code());
}

TEST_CASE("a row that cannot be read is an error") {
  const std::string good = row("7", 7, "COMPLETED", 10);
  CHECK_THROWS_WITH(jobs_in(good + good.substr(0, 30)), says("too few fields"));
  CHECK_THROWS_WITH(jobs_in("x|" + good), says("too many fields"));
  CHECK_THROWS_WITH(jobs_in(row("7", 7, "COMPLETED", 10, "none")), says("the ExitCode of job '7'"));
}

TEST_CASE("a later row is a new attempt only if the one before could be requeued") {
  const std::string later = row("7", 7, "COMPLETED", 20);
  CHECK(jobs_in(later + row("7", 7, "FAILED", 10, "1:0")).size() == 2);
  CHECK(
      status_in(later + row("7", 7, GENERATE("REQUEUED", "PREEMPTED", "NODE_FAIL"), 10)).restarts ==
      1);
  CHECK(status_in(later + row("7", 7, "RESIZING", 10)).restarts == 0);
  // Two arrays of one number do not mix their tasks.
  CHECK(jobs_in(row("7_0", 8, "FAILED", 10) + row("7_1", 7, "FAILED", 10) +
                row("7_0", 7, "COMPLETED", 20))
            .back()
            .records.size() == 1);
}

TEST_CASE("accounting's word on an earlier attempt does not end a job that was seen to go on") {
  const Ledger ledger({.cluster = "alpha", .id = 7});
  ledger.family().observe({{record(7, JobState::running, 10)}, {}});
  ledger.family().observe({{record(7, JobState::running, 20, 1)}, {}});
  ledger.family().observe(Snapshot{});
  ledger.family().recall(jobs_in(row("7", 7, "FAILED", 10, "3:0")));
  CHECK(ledger.brief().state == JobState::unknown);
  CHECK(ledger.doubt() == Doubt::accounting_behind);
  ledger.family().recall(jobs_in(row("7", 7, "REQUEUED", 10) + row("7", 7, "COMPLETED", 20)));
  CHECK(ledger.brief().succeeded());
  CHECK(ledger.doubt() == Doubt::none);
}

TEST_CASE("a job is blocked if what it needs is, unless it has another way") {
  const std::vector<Record> records{waiting(2, "afterok:1(failed)"),
                                    waiting(3, "afterany:2(unfulfilled),afterok:9(unfulfilled)"),
                                    waiting(4, "afterok:3(unfulfilled)?afterok:9(unfulfilled)"),
                                    waiting(5, "afterok:1(failed)?afterok:6_*(unfulfilled)"),
                                    waiting(6, "after:3+5(unfulfilled)"),
                                    waiting(7, "singleton(unfulfilled)")};
  CHECK(blocked_jobs(records) ==
        std::unordered_map<std::uint32_t, std::uint32_t>{{2, 2}, {3, 2}, {5, 2}, {6, 2}});
  CHECK(unlisted_dependencies(records) == std::vector<std::uint32_t>{9});
}
