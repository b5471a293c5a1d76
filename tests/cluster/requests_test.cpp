// How many requests each call costs, as the controller counts them.

#include "cluster/common.hpp"

using Counts = std::map<std::string, int>;

LAB_TEST("each command asks the controller once") {
  const PrivateCluster cluster({});
  const auto cost = [](const std::string& arguments) {
    return requests_during([&] { must("sdirect " + arguments); });
  };
  const Counts one_job{{"REQUEST_JOB_INFO_SINGLE", 1}};
  const Counts one_listing{{"REQUEST_JOB_USER_INFO", 1}};

  CHECK(cost("submit -H --wrap true") == Counts{{"REQUEST_SUBMIT_BATCH_JOB", 1}});
  CHECK(cost("submit --dry-run --wrap true").empty());
  CHECK(cost("status 1") == one_job);
  CHECK(cost("status 1 1 own:1") == one_job);
  CHECK(cost("status") == one_listing);
  CHECK(cost("cancel 1") == Counts{{"REQUEST_KILL_JOB", 1}});

  const std::string array = submit("--wait -a 0-3 --wrap true");
  for (const char* command : {"status --tasks ", "wait ", "nodes "})
    CHECK(cost(command + array) == one_job);

  const std::string held = submit("-H -a 0-99 --wrap true");
  CHECK(cost(fmt::format("cancel {}_{{1..90..3}}", held)) ==
        Counts{{"REQUEST_JOB_INFO_SINGLE", 1}, {"REQUEST_KILL_JOB", 1}});
  const Result stranger = sh(fmt::format("sdirect cancel {}_{{0,2,99,100}}", held));
  CHECK(stranger.code == 1);
  CHECK_THAT(stranger.err, says("has no task 100") && !says("_99"));
  CHECK(status(held)["counts"] == Json{{"CANCELLED", 33}, {"PENDING", 67}});

  write("job.sh", "#!/bin/sh\n");
  must("yes job.sh | head -50 | sdirect submit -H --each - >ids || [ -s ids ]");
  CHECK(cost("cancel - <ids") ==
        (slurm_since(24, 5) ? Counts{{"REQUEST_KILL_JOBS", 1}} : Counts{{"REQUEST_KILL_JOB", 50}}));
  CHECK(cost("status - <ids") == one_listing);
  CHECK(cost("wait - <ids || [ $? = 1 ]") == one_listing);
}

LAB_TEST("a quiet round over many jobs is one request, and a light one where Slurm has that") {
  const PrivateCluster cluster({});
  write("job.sh", "#!/bin/sh\n");
  must("seq 300 | sed s/.*/job.sh/ | sdirect submit -H --each - >ids");
  must("sdirect submit -H -a 1-50 job.sh >>ids; sdirect submit -H -n1 : -n1 job.sh >>ids");
  const std::string jobs = GENERATE("", "- <ids");
  const Counts quiet =
      requests_during([&] { sh("sdirect watch --interval 500ms --timeout 5250ms " + jobs); });
  CAPTURE(quiet);
  int total = 0;
  for (const auto& [name, count] : quiet) total += count;
  CHECK(total <= 11);
  CHECK(quiet.contains("REQUEST_JOB_STATE") == slurm_since(24, 5));
  CHECK(quiet.size() <= 2);
  if (slurm_since(24, 5)) CHECK(quiet.at("REQUEST_JOB_USER_INFO") <= 5);

  auto watch = start("sdirect watch " + jobs + " >changes & echo $! >pid; wait");
  await_text("changes", "own:302");
  must("sleep 3; scancel 7");
  await_text("changes", "own:7 CANCELLED");
  must("scancel 301_5");
  await_text("changes", "1 cancelled, 49 pending");
  if (jobs.empty()) await_text("changes", submit("-H job.sh"));
  must("kill $(cat pid)");
  CHECK(watch.get().err.empty());
}
