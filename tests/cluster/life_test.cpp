// Jobs that are requeued, preempted, suspended or moved.

#include "cluster/common.hpp"

namespace {

/// Its first attempt runs until it is stopped, and its second exits with 4.
const std::string twice =
    " --wrap '[ -n \"$SLURM_RESTART_COUNT\" ] && exit 4; echo started >first; exec sleep 300'";

void check_second_attempt(const Result& result) {
  CHECK(result.code == 4);
  CHECK(result.json()["restarts"] == 1);
  CHECK(result.json()["signal"].is_null());
}

}  // namespace

LAB_TEST("a job that fails into a requeue is followed through a slow epilog") {
  write("epilog", "#!/bin/sh\nPATH=/bin\n" + until_exists(folder / "cleaned") + "\n");
  must("chmod +x epilog");
  const PrivateCluster cluster(
      {.lines = {"RequeueExit=42", "Epilog=" + (folder / "epilog").native()}, .accounting = true});
  auto waiting = start(
      "sdirect submit --wait --json --wrap '[ -n \"$SLURM_RESTART_COUNT\" ] && exit 4; exit 42'");
  // Accounting has a verdict already, and it is wrong.
  eventually("accounting", [] { return must("sacct -nXP -j 1 -o state") == "FAILED"; });
  CHECK(status("1")["finished"] == false);
  CHECK(sh("sdirect wait --timeout 0.3 1").code == 124);
  write("cleaned", "");
  await_state("1", "PENDING");
  CHECK(status("1")["exit_code"].is_null());
  hurry("1");
  check_second_attempt(waiting.get());
}

LAB_TEST("a job that is requeued, preempted or loses its node is followed to its last attempt") {
  const std::string event =
      GENERATE(as<std::string>(), "sdirect requeue 1",
               "sdirect submit -p urgent --exclusive --wait --wrap true",
               "scontrol update node=$(sdirect nodes 1) state=down reason=test");
  CAPTURE(event);
  const PrivateCluster cluster(
      {.nodes = 2,
       .lines = {"PreemptType=preempt/partition_prio", "PreemptMode=REQUEUE",
                 "PartitionName=urgent Nodes=n1 PriorityTier=9"}});
  must("rm -f first");
  auto pushed = start("sdirect submit --wait --json" + twice);
  await_text("first", "started");
  auto polled = start("sdirect wait --json 1");
  REQUIRE(must("sdirect nodes 1") == "n1");
  must(event);
  hurry("1");
  check_second_attempt(pushed.get());
  check_second_attempt(polled.get());
}

LAB_TEST("a suspended job is neither ended nor lost") {
  const PrivateCluster cluster({});
  const std::string job = submit("--wrap 'echo started >first; exec sleep 300'");
  await_text("first", "started");
  must("scontrol suspend 1");
  CHECK(status(job)["state"] == "SUSPENDED");
  CHECK(must("sdirect nodes " + job) == "n1");
  CHECK(sh("sdirect wait --timeout 0.3 " + job).code == 124);
  CHECK(sh("sdirect cancel --wait " + job).code == 0);
  CHECK(status(job)["finished"] == true);
  CHECK(status(job)["state"] == "CANCELLED");
}

LAB_TEST("every index of a throttled array of 100,000 tasks is accounted for, once") {
  const PrivateCluster cluster({.lines = {"MaxArraySize=400000"}, .accounting = true});
  const std::string job = submit(
      "-a 0-299999:3%2 -o /dev/null --wrap '[ $SLURM_ARRAY_TASK_ID -lt 12 ] || exec sleep 300'");
  await_state(job + "_15", "RUNNING");
  await_state(job + "_12", "RUNNING");
  CHECK(status(job)["counts"] == Json({{"COMPLETED", 4}, {"RUNNING", 2}, {"PENDING", 99'994}}));
  // Each reference shares the one reply.
  CHECK(must(fmt::format(
            "seq -f {}_%.0f 0 3 59999 | sdirect status --format {{state}} - | grep -c PENDING",
            job)) == "19994");
  must(fmt::format("sdirect cancel '{0}_[150000-299997:3]'; sdirect cancel --wait {0}", job));
  for (const bool purged : {false, true}) {
    CAPTURE(purged);
    if (purged) {
      cluster.reconfigure("MinJobAge=2");
      await_purge(job);
    }
    const Result result = sh("sdirect wait --json " + job);
    CHECK(result.code != 0);
    CHECK(result.json()["counts"] == Json({{"COMPLETED", 4}, {"CANCELLED", 99'996}}));
    CHECK(must(fmt::format(
              "sdirect status --tasks --format {{index}} {} | cmp - <(seq 0 3 299999) && echo same",
              job)) == "same");
  }
}

LAB_TEST("a job is followed to the member of its federation that runs it") {
  const PrivateCluster origin({.name = "origin", .accounting = true});
  const PrivateCluster sibling({.name = "sibling", .accounting_of = &origin});
  origin.make_local();
  must(
      "sacctmgr -i add federation pair clusters=origin,sibling; scontrol update node=n1 "
      "state=drain reason=test");
  eventually("the federation", [] {
    return sh("for each in origin sibling; do scontrol -M $each show federation; done | grep -c "
              "'PersistConnSend/Recv:Yes/Yes Synced:Yes'")
               .out == "2\n";
  });

  auto waiting = start("sdirect submit --wait --json -J moved" + twice);
  await_text("first", "started");
  const std::string job = "origin:" + must("squeue -M sibling -h -n moved -o %i | tail -1");
  eventually("the stub", [] { return must("squeue --local -a -h -t all -o %T") == "REVOKED"; });
  CHECK(status(job)["state"] == "RUNNING");
  CHECK(status(job)["job"] == job);
  CHECK(must("sdirect nodes " + job) == "n1");
  CHECK(must("sdirect status --format '{job} {state}'") == job + " RUNNING");
  CHECK(status("-M origin,sibling " + number(job))["state"] == "RUNNING");
  must("sdirect requeue " + job);
  eventually("the second attempt", [&] {
    // Each member sets the delay in its own time.
    sh(hurry_all());
    return status(job)["finished"] == true;
  });
  const Result followed = waiting.get();
  check_second_attempt(followed);
  CHECK(followed.json()["source"] == "controller");

  const std::string doomed = submit("--wrap 'echo started >second; exec sleep 300'");
  await_text("second", "started");
  must("sdirect cancel --wait " + doomed);
  CHECK(status(doomed)["state"] == "CANCELLED");

  // The stub outlives the job's own record, and then goes too.
  for (const PrivateCluster* cluster : {&sibling, &origin}) {
    cluster->reconfigure("MinJobAge=2");
    cluster->make_local();
    eventually("the purge", [] { return must("squeue --local -a -h -t all").empty(); });
    origin.make_local();
    const Result past = sh("sdirect wait --json " + job);
    CHECK(past.code == 4);
    // On 22.05 and 23.11, accounting loses the first attempt.
    CHECK(past.json()["restarts"] == (slurm_since(24, 5) ? 1 : 0));
    CHECK(past.json()["source"] == "accounting");
  }
}
