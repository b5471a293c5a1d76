// The programs of examples/, linked to the shared library.

#include "cluster/common.hpp"

#define EXAMPLE COMMAND_FOLDER "/examples/"

LAB_TEST("the README's program runs") {
  CHECK_THAT(must(EXAMPLE "submit_and_wait"), says(" completed on n[3-4]"));
  CHECK_THAT(read("README.md"), says(read("examples/submit_and_wait.cpp")));
}

LAB_TEST("the health check names the hosts that fail, are drained or do not exist") {
  const PrivateCluster cluster({.nodes = 3});
  CHECK(must(EXAMPLE "health_check 60s true n1 n2 n3").empty());

  must("scontrol update node=n3 state=drain reason=test");
  const Result result = sh(EXAMPLE "health_check 15s '[ $SLURMD_NODENAME != n2 ]' n1 n2 n3 n9");
  CAPTURE(result);
  CHECK(result.code == 1);
  const Words lines = result.lines();
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].starts_with("n9: "));
  CHECK(lines[1] == "n2: the check failed with exit code 1");
  CHECK(lines[2].starts_with("n3: the check "));
  CHECK(must("squeue -h").empty());
}

LAB_TEST("the sweep reruns only its failures, and gives up on those that stay") {
  write("flaky.sh", R"sh(#!/bin/sh
echo try >>"tries.$SLURM_ARRAY_TASK_ID"
[ "$(wc -l <"tries.$SLURM_ARRAY_TASK_ID")" -gt $((SLURM_ARRAY_TASK_ID % 3)) ]
)sh");
  CHECK_THAT(must(EXAMPLE "rerun_failures flaky.sh 0-5"), says("\ntasks 2,5: "));
  CHECK(must("for task in tries.*; do wc -l <$task; done | xargs") == "1 2 3 1 2 3");

  const Result hopeless = sh(EXAMPLE "rerun_failures examples/sweep.sh 0-3");
  CHECK(hopeless.code == 1);
  CHECK(hopeless.out.ends_with("still failing: 2\n"));
}

LAB_TEST("the monitor follows two clusters whose jobs have the same numbers") {
  const PrivateCluster far({.name = "far", .accounting = true});
  const PrivateCluster near({.name = "near", .accounting_of = &far});
  const std::string here = submit("--wrap '" + until_exists("go") + "'");
  auto monitor = start(EXAMPLE "monitor near,far 25s >seen");
  await_text("seen", here + " is running");
  const std::string there = submit("-M far --wrap 'exit 4'");
  REQUIRE(number(there) == number(here));
  write("go", "");

  CHECK(monitor.get().code == 0);
  CHECK_THAT(read("seen"), says(there + " failed with exit code 4") && says(here + " completed") &&
                               says("far: 0 succeeded, 1 did not\nnear: 1 succeeded, 0 did not\n"));
}
