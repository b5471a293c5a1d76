#include <future>
#include <thread>

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

using namespace std::chrono_literals;
using sdirect::JobRequest;

LAB_TEST("typed fields reach the controller") {
  sdirect::Client slurm;
  auto request = JobRequest::from_script("examples/hello.sh");
  request.set("gres-flags", "enforce-binding").set("partition", "rome");
  request.partition = "milan";
  request.time_limit = 90min;
  request.nodes = 2;
  request.cpus_per_task = 2;
  request.memory_mib = 300;
  request.gres = "gpu:1";
  request.hold = true;
  const sdirect::JobId id = slurm.submit(request).id;

  const std::string job = id.to_string();
  CHECK(field(job, "Partition") == "milan");
  CHECK(field(job, "TimeLimit") == "01:30:00");
  CHECK(field(job, "NumCPUs") == "4");
  CHECK(field(job, "MinMemoryNode") == "300M");
  CHECK(field(job, "GresEnforceBind") == "Yes");
  CHECK_THROWS_AS(slurm.nodes(id), sdirect::Error);
  slurm.cancel(id);
  CHECK(slurm.wait(id).state == sdirect::JobState::cancelled);
}

LAB_TEST("a failed job is a value, and a refusal is an exception") {
  sdirect::Client slurm;
  const sdirect::JobStatus done =
      slurm.submit_and_wait(JobRequest::from_command("exit 3"), {.interval = 1h});
  CHECK_FALSE(done.succeeded());
  CHECK(done.explanation() == "failed with exit code 3");
  CHECK(done.nodes == slurm.nodes(done.job));

  CHECK_THROWS_AS(slurm.submit(JobRequest::from_command("true").set("partition", "nowhere")),
                  sdirect::Refused);
  CHECK_THROWS_AS(slurm.submit(JobRequest::from_command("true").set("time", "soon")),
                  sdirect::BadInput);
  CHECK_THROWS_AS(slurm.submit(JobRequest::from_command("true").set("test-only")),
                  sdirect::BadInput);
  CHECK_THROWS_AS(JobRequest::from_script("absent.sh"), sdirect::BadInput);
}

LAB_TEST("a stop request ends a wait") {
  sdirect::Client slurm;
  const sdirect::JobId job = slurm.submit(JobRequest::from_command("true").set("hold")).id;
  std::stop_source stop;
  auto waiting = std::async(std::launch::async, [&] {
    return slurm.wait({&job, 1}, {.interval = 1h, .stop = stop.get_token()});
  });
  stop.request_stop();
  CHECK(waiting.get().end == sdirect::WaitEnd::stopped);
  CHECK(slurm.status(job).state == sdirect::JobState::pending);
}

LAB_TEST("threads that share a client never reach the wrong cluster") {
  const BetaLock beta;
  sdirect::Client slurm;
  const auto mistakes = [&](int thread) {
    int wrong = 0;
    for (int round = 0; round < 10; ++round) {
      auto request = JobRequest::from_command("true");
      request.cluster = thread % 2 == 0 ? "alpha" : "beta";
      request.name = fmt::format("{}-{}-{}", *request.cluster, thread, round);
      request.hold = true;
      const sdirect::JobId job = slurm.submit(request).id;
      slurm.cancel(job);
      const auto done = slurm.wait(job, {.deadline = std::chrono::steady_clock::now() + 100s});
      wrong += done.name == request.name && done.state == sdirect::JobState::cancelled ? 0 : 1;
    }
    return wrong;
  };
  std::vector<std::future<int>> threads;
  threads.reserve(8);
  for (int thread = 0; thread < 8; ++thread)
    threads.push_back(std::async(std::launch::async, mistakes, thread));
  for (auto& thread : threads) CHECK(thread.get() == 0);
  CHECK(must("squeue -M beta -h -t all -o %j | grep -c ^beta-") == "40");
  CHECK(must("squeue -h -t all -o %j | grep -c ^alpha-") == "40");
}
