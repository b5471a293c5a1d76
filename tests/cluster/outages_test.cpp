#include <csignal>

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

using namespace std::chrono_literals;

LAB_TEST("a wait rides out the loss of munged") {
  const PrivateCluster cluster({.munge = true});
  const std::string job = submit("-H --wrap 'exit 6'");
  auto waiting = start("sdirect wait --interval 0.1 " + job + " 2>err");
  await_text("err", "JobHeldUser");
  cluster.stop("munged");
  CHECK(status(job)["error"]["kind"] == "unreachable");
  CHECK_THAT(sh("sdirect submit --wrap true").err, says("cannot reach") && !says("doubt"));
  await_text("err", "cannot reach");
  cluster.start_munge();
  must("sdirect release " + job);
  CHECK(waiting.get().code == 6);
  CHECK(must("grep -c 'cannot reach' err") == "1");
}

LAB_TEST("a frozen cluster costs another one time-out, not one for each job or poll") {
  const PrivateCluster near({.name = "near", .lines = {"MessageTimeout=2"}, .accounting = true});
  const PrivateCluster far({.name = "far", .accounting_of = &near});
  near.make_local();
  const std::string job = submit("-H --wrap 'exit 3'");
  far.signal("slurmctld", SIGSTOP);
  const auto connections = [] {
    return must(
        "grep 'connect(' trace | grep -o 'htons([0-9]*)' | sort | uniq -c | sort -k2 | awk 'END { "
        "print $1 }'");
  };
  const Result both =
      sh("strace -f -o trace -e trace=connect sdirect status --format {state} far:1 far:2 far:3 " +
         job);
  CHECK(both.out == "UNKNOWN\nUNKNOWN\nUNKNOWN\nPENDING\n");
  CHECK(connections() == "1");

  auto waiting =
      start("strace -f -o trace -e trace=connect sdirect wait --any --interval 0.1 far:1 " + job +
            " 2>err");
  await_text("err", "JobHeldUser");
  must("sdirect release " + job);
  CHECK(waiting.get().code == 3);
  // The other cluster had many polls in this time.
  CHECK(std::stoi(connections()) <= 2);
}

LAB_TEST("a stop request ends a wait while the controller is frozen") {
  // libslurm alone would block for longer than the test may take.
  const PrivateCluster cluster({.lines = {"MessageTimeout=400"}});
  sdirect::Client slurm;
  const sdirect::JobId job =
      slurm.submit(sdirect::JobRequest::from_command("true").set("hold"), {.push = true}).id;
  cluster.signal("slurmctld", SIGSTOP);
  CHECK(slurm.wait({&job, 1}, {.deadline = std::chrono::steady_clock::now() + 600ms}).end ==
        sdirect::WaitEnd::timed_out);
  std::stop_source stop;
  auto waiting = std::async(std::launch::async,
                            [&] { return slurm.wait({&job, 1}, {.stop = stop.get_token()}); });
  CHECK(waiting.wait_for(300ms) == std::future_status::timeout);
  stop.request_stop();
  CHECK(waiting.get().end == sdirect::WaitEnd::stopped);
}

LAB_TEST("where the controller's push is blocked, polls find the end") {
  const std::string job = sh("strace -f -o trace -e trace=listen -e inject=listen:retval=0 sdirect "
                             "submit --wait --wrap true")
                              .line();
  CHECK_THAT(read("trace"), says("INJECTED"));
  CHECK(field(job, "JobState") == "COMPLETED");
}

LAB_TEST("watching 5,000 jobs is never throttled") {
  setenv("SLURM_CONF", "/etc/slurm-crowded/slurm.conf", 1);
  const Result result =
      sh("seq 5000 | sdirect wait --json --interval 1ms --timeout 25 - | jq -r .state | uniq -c | "
         "tr -d ' '");
  CHECK(result.out == "5000PENDING\n");
  CHECK_THAT(read("/etc/slurm-crowded/run/slurmctld.log"), !says("rate limit exceeded"));
  if (!slurm_since(23, 2)) return;
  must(
      "timeout 10 bash -c 'until grep -q \"rate limit exceeded\" "
      "/etc/slurm-crowded/run/slurmctld.log; do squeue -j 1; done'");
}
