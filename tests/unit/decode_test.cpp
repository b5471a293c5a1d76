// Records that the lab's daemons cannot be made to send.

#include "slurm/decode.hpp"

#include "model/file_pattern.hpp"
#include "slurm/mark.hpp"
#include "support/checks.hpp"

namespace {

using namespace sdirect;

JobStatus decoded(std::uint32_t state, std::uint32_t exit_code = 0) {
  static const std::string node = "n1";
  slurm_job_info_t job{};
  job.job_state = state;
  job.exit_code = exit_code;
  job.nodes = slurm::borrow(node);
  job.start_time = job.end_time = 1000;
  return slurm::Decoder("alpha").decode(job).status;
}

}  // namespace

TEST_CASE("a job that ran out of memory has failed, and has no signal 125") {
  const JobStatus status = decoded(JOB_OOM, GENERATE(253U, 0U));
  CHECK(status.state == JobState::out_of_memory);
  CHECK(status.finished);
  CHECK_FALSE(status.succeeded());
  CHECK_FALSE(status.signal);
  CHECK(status.shell_code() == 1);
}

TEST_CASE("the controller's own stand-in for a failure is no SIGHUP") {
  const JobStatus status = decoded(GENERATE(JOB_FAILED, JOB_BOOT_FAIL, JOB_NODE_FAIL), 1);
  CHECK_FALSE(status.signal);
  CHECK(status.shell_code() == 1);
}

TEST_CASE("a state or flag that is newer than the build is shown as it is") {
  const JobStatus state = decoded(40);
  CHECK(state.state == JobState::unknown);
  CHECK(state.flags == std::vector<std::string>{"STATE_40"});
  CHECK_FALSE(state.shell_code());
  CHECK(decoded(JOB_RUNNING | (1U << 30U)).flags == std::vector<std::string>{"FLAG_30"});
}

TEST_CASE("a job that may run again is not finished") {
  const auto flag = GENERATE(as<std::uint32_t>(), JOB_COMPLETING, JOB_REQUEUE, JOB_REVOKED);
  CHECK_FALSE(decoded(JOB_COMPLETE | flag).finished);
}

TEST_CASE("a mark keeps an array's size, and no real session id passes for one") {
  CHECK(slurm::marked_task_count(slurm::make_mark(0xffffffff, 100'000)) == 100'000);
  CHECK_FALSE(slurm::marked_task_count(slurm::make_mark(0xffffffff, 0)));
  CHECK_FALSE(slurm::marked_task_count(slurm::make_mark(1, 200'000)));
  CHECK_FALSE(slurm::marked_task_count(1U << 22U));
}

TEST_CASE("an output pattern is expanded whole, or not at all") {
  JobStatus task;
  task.job = {.id = 12, .task = 7};
  task.name = "fit";
  task.work_dir = "/w";
  CHECK(expand_file_pattern("%x-%A_%3a.%%", task) == "/w/fit-12_007.%");
  CHECK(expand_file_pattern(canonical_pattern("/a\\%j", 2411), task) == "/a%j");
  CHECK(expand_file_pattern("%j", task).empty());
  CHECK(expand_file_pattern("%N", task).empty());
}
