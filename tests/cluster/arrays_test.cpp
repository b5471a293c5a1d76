#include "cluster/common.hpp"

LAB_TEST("an array with tasks that were cancelled while they waited is no success") {
  write("plain.sh", "#!/bin/sh\n");
  write("array.sh", "#!/bin/sh\n#SBATCH -a 0-3\n");
  const std::string command =
      GENERATE(as<std::string>(), "sdirect submit -H -a 0-3 plain.sh",
               "sbatch --parsable -H --array 0-3 plain.sh -a 0-9", "sbatch --parsable -H array.sh");
  CAPTURE(command);
  const std::string job = "alpha:" + number(must(command));
  must(fmt::format("sdirect cancel '{}_[1-2]'; scontrol release {}", job, number(job)));
  await_state(job, "COMPLETED");
  // Nothing in Slurm shows that there were more.
  REQUIRE(must(fmt::format("squeue -h -r -t all -j {} -o %K | sort", number(job))) == "0\n3");

  CHECK(sh("sdirect wait " + job).code == 1);
  eventually("accounting", [&] { return status(job)["complete"] == true; });
  const Json done = status("--tasks " + job);
  CHECK(done["state"] == "CANCELLED");
  CHECK(done["counts"] == Json({{"COMPLETED", 2}, {"CANCELLED", 2}}));
  CHECK(must("sdirect status --tasks --failed --format {index} " + job) == "1\n2");
  CHECK(status(job + "_1")["state"] == "CANCELLED");
  CHECK(status(job + "_4")["error"]["kind"] == "not_found");
  CHECK(sh(fmt::format("sdirect wait '{}_[0,3]'", job)).code == 0);
}

LAB_TEST("a flag that narrows a script's array is not taken for missing tasks") {
  write("array.sh", "#!/bin/sh\n#SBATCH --array=0-9\n");
  const Result result = sh("sbatch --array=3,7 array.sh | sdirect wait --json -");
  CHECK(result.code == 0);
  CHECK(result.json()["counts"] == Json({{"COMPLETED", 2}}));
  CHECK(result.json()["complete"] == true);
}

LAB_TEST("without accounting, an array is a success only if its size can be known") {
  const PrivateCluster cluster({});
  write("array.sh", "#!/bin/sh\n#SBATCH --array=0-1\n");
  CHECK(sh("sdirect submit -a 0-1 --wrap true | sdirect wait -").code == 0);
  CHECK(sh("sbatch array.sh | sdirect wait -").code == 0);

  const std::string job = submit("-H -a 0-2 --wrap true");
  must(fmt::format("scancel {0}_1; scontrol release {0}", number(job)));
  const Result cut = sh("sdirect wait --json " + job);
  CHECK(cut.code == 1);
  CHECK(cut.json()["counts"] == Json({{"COMPLETED", 2}, {"CANCELLED", 1}}));

  // Only the newest controllers keep the command line themselves.
  const Result foreign = sh("sbatch -a 0-1 --wrap true | sdirect wait --json -");
  CHECK(foreign.code == (slurm_since(26, 5) ? 0 : 125));
  CHECK(foreign.json()["complete"] == slurm_since(26, 5));
}

LAB_TEST("a large sparse array is read whole, though Slurm cuts its text short") {
  std::string indices = "0";
  for (int index = 1; index < 300; ++index) indices += fmt::format(",{}", index * index);
  const std::string job = submit(fmt::format("-H --wrap true -a {}%5", indices));
  REQUIRE_THAT(field(job, "ArrayTaskId"), says("..."));
  CHECK(status(job)["counts"] == Json({{"PENDING", 300}}));
  CHECK(must(fmt::format("sdirect status --tasks --format {{index}} {} | paste -sd,", job)) ==
        indices);
  CHECK(status(job + "_89401")["state"] == "PENDING");
  must("sdirect cancel " + job);
  CHECK(status(job)["counts"] == Json({{"CANCELLED", 300}}));
}

LAB_TEST("cancelling some tasks never touches another") {
  const std::string job = submit("-a 0-4 --wrap 'exec sleep 300'");
  await_state(job, "RUNNING");
  const auto running = [&] {
    return must(
        fmt::format("squeue -h -r -t running -j {} -o %K | sort | paste -sd,", number(job)));
  };

  // The last task has the array's own number.
  must("sdirect cancel " + job + "_4");
  CHECK(running() == "0,1,2,3");
  must("sdirect cancel " + status(job + "_0")["raw_id"].dump());
  CHECK(running() == "1,2,3");
  must(fmt::format("sdirect cancel '{}_[0-1]'", job));
  CHECK(running() == "2,3");
  // Slurm ignores a whole range that reaches past its largest index.
  must(fmt::format("sdirect cancel '{}_[2,200000]'", job));
  CHECK(running() == "3");
  CHECK(sh("sdirect cancel " + job + "_9").code == 1);
  must("sdirect cancel " + job);
  CHECK(running().empty());
}

LAB_TEST("inside a task, self is that task alone") {
  const std::string job =
      submit("--wait -a 0-1 -o out%a --wrap 'sdirect status --format {job} self'");
  CHECK(read("out0") == job + "_0\n");
  CHECK(read("out1") == job + "_1\n");
  CHECK(sh("sdirect status self").code == 2);
}
