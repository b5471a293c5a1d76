#include "cluster/common.hpp"

LAB_TEST("a dependency on a purged job is settled by its outcome") {
  const PrivateCluster cluster({.lines = {"MinJobAge=2"}, .accounting = true});
  const std::string good = submit("--wrap true");
  const std::string bad = submit("--wrap false");
  const std::string array = submit("-a 0-1 --wrap 'exit $SLURM_ARRAY_TASK_ID'");
  eventually("the purge", [] { return must("squeue -h -t all").empty(); });
  const std::string held = submit("-H --wrap true");
  // sbatch gets one of the two wrong, on every release.
  REQUIRE((sh("sbatch -H --wrap true -d afterok:" + number(good)).code != 0 ||
           sh("sbatch -H --wrap true -d afterok:" + number(bad)).code == 0));

  for (const std::string& met :
       {"afterok:" + good, "afternotok:" + bad, "afterany:" + bad, "afterok:" + array + "_0",
        fmt::format("afterok:{}?afterok:{}?afterok:{}", bad, held, good)}) {
    CAPTURE(met);
    CHECK(sh("sdirect submit --wait --timeout 100 --wrap true -d " + escaped(met)).code == 0);
  }
  for (const std::string& unmet : {"afterok:" + bad, "afternotok:" + good, "afterok:" + array,
                                   "aftercorr:" + array, fmt::format("afterok:{}:{}", held, bad)}) {
    const Result result = sh("sdirect submit --wrap true -d " + escaped(unmet));
    CAPTURE(unmet);
    CHECK(result.code == 1);
    CHECK_THAT(result.err, says("can never be met"));
  }
  const std::string rest = submit(fmt::format("--wrap true -d afterok:{}:{}", good, held));
  CHECK(field(rest, "Dependency") == fmt::format("afterok:{}(unfulfilled)", number(held)));
}

LAB_TEST("a wait for a job that can never start ends, and cancels nothing") {
  const std::string failing = submit("-H --wrap false");
  const std::string next = submit("--wrap true -d afterok:" + failing);
  const std::string middle = submit("-a 0-1 --wrap true -d afterany:" + next);
  const std::string last = submit("--wrap true -d afterok:" + middle);
  auto waiting = start("sdirect wait --json " + last);
  must("sdirect release " + failing);
  const Result result = waiting.get();
  CHECK(result.code == 125);
  CHECK(result.json()["error"]["kind"] == "blocked");
  CHECK_THAT(result.err, says(next) && says("DependencyNeverSatisfied"));
  CHECK(field(last, "Reason") == "Dependency");
  CHECK(sh("sdirect wait " + next).code == 125);
  CHECK(field(next, "JobState") == "PENDING");
}

LAB_TEST("a wait says once what someone could fix, and goes on") {
  const PrivateCluster cluster({.lines = {"PartitionName=closed Nodes=ALL State=DOWN"}});
  const std::string job = submit("-p closed --wrap true");
  auto waiting = start("sdirect wait --interval 0.1 " + job + " 2>err");
  await_text("err", "PartitionDown");
  must("sdirect hold " + job);
  await_text("err", "JobHeldUser");
  must("scontrol update partition=closed state=up; sdirect release " + job);
  CHECK(waiting.get().code == 0);
  CHECK(must("wc -l <err") == "2");
}
