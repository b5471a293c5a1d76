// The five ways in which Slurm's clients most often go wrong. Each test first shows the trap.

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

namespace {

/// Holds a job on alpha, and brings beta to where its next job gets the same number.
class Decoy {
 public:
  Decoy() {
    sdirect::Client slurm;
    const auto hold_on = [&](const char* cluster) {
      auto request = sdirect::JobRequest::from_command("exit 77");
      request.name = "decoy";
      request.cluster = cluster;
      request.hold = true;
      return slurm.submit(request).id.id;
    };
    std::uint32_t beta = hold_on("beta");
    while (id <= beta) id = hold_on("alpha");
    while (beta + 1 < id) beta = hold_on("beta");
  }

  [[nodiscard]] bool untouched() const {
    return must(fmt::format("squeue -h -j {} -o '%j %T %r'", id)) == "decoy PENDING JobHeldUser";
  }

  std::uint32_t id = 0;

 private:
  BetaLock lock_;
};

}  // namespace

LAB_TEST("a job on another cluster is followed there, not taken for the local one of its number") {
  const auto [variable, flags, directive] = GENERATE(table<std::string, std::string, std::string>({
      {"", "--export=None --clusters=beta", ""},
      {"", "", "#SBATCH --export=None --clusters=beta"},
      {"SBATCH_EXPORT=None SLURM_CLUSTERS=beta", "", ""},
      {"SBATCH_EXPORT=None SBATCH_CLUSTERS=beta", "", ""},
  }));
  CAPTURE(variable, flags, directive);
  write("job.sh",
        fmt::format("#!/bin/sh\n{}\necho \"$SLURM_CLUSTER_NAME ${{SECRET-unset}}\" >seen\nexit 5\n",
                    directive));
  const Decoy decoy;

  const std::string job =
      sh(fmt::format("SECRET=1 {} sdirect submit {} job.sh", variable, flags)).line();
  REQUIRE(job == fmt::format("beta:{}", decoy.id));
  REQUIRE(decoy.untouched());

  CHECK(sh("sdirect wait " + job).code == 5);
  CHECK(read("seen") == "beta unset\n");
  const Json done = status(job);
  CHECK(done["cluster"] == "beta");
  CHECK(done["name"] == "job.sh");
  CHECK(done["state"] == "FAILED");
  CHECK(must("sdirect nodes " + job) == "b1");
  CHECK(decoy.untouched());
}

LAB_TEST("cancelling a job on another cluster leaves the local one of its number") {
  const Decoy decoy;
  const std::string job = submit("--export=None -M beta --wrap 'sleep 300'");
  REQUIRE(job == fmt::format("beta:{}", decoy.id));
  CHECK(sh("sdirect wait --until started " + job).code == 0);

  CHECK(sh("sdirect cancel " + job).code == 0);
  await_state(job, "CANCELLED");
  CHECK(sh("sdirect wait " + job).code != 0);
  CHECK(decoy.untouched());

  const Result either = sh(fmt::format("SLURM_CLUSTERS=alpha,beta sdirect cancel {}", decoy.id));
  CHECK(either.code == 1);
  CHECK_THAT(either.err, says(fmt::format("alpha:{0} or beta:{0}", decoy.id)));
  CHECK(decoy.untouched());
  CHECK(status(fmt::format("-M beta {}", decoy.id))["job"] == job);
  CHECK(status(std::to_string(decoy.id))["name"] == "decoy");
}

LAB_TEST("sbatch's ID;CLUSTER is understood everywhere") {
  const Decoy decoy;
  const std::string printed = sh("sbatch --parsable -M beta --wrap 'sleep 300'").line();
  REQUIRE(printed == fmt::format("{};beta", decoy.id));
  // Slurm's own commands read it as the local job; the newest refuse it.
  REQUIRE(sh(fmt::format("squeue -h -o %j -j '{}'", printed)).out ==
          (slurm_since(26, 5) ? "" : "decoy\n"));

  const std::string job = escaped(printed);
  CHECK(status(job)["job"] == fmt::format("beta:{}", decoy.id));
  CHECK(sh("sdirect wait --until started " + job).code == 0);
  CHECK(must("sdirect nodes " + job) == "b1");
  const std::string next =
      sh("sdirect submit --parsable -M beta --wrap true -d afterany:" + job).line();
  CHECK(next == fmt::format("{};beta", decoy.id + 1));
  CHECK(sh("sdirect cancel " + job).code == 0);
  CHECK(sh("sdirect wait -", next).code == 0);
  CHECK(status(job)["state"] == "CANCELLED");
  CHECK(sh("sbatch -M beta --wrap 'exit 6' | sdirect wait -").code == 6);
  CHECK(decoy.untouched());

  const Result across = sh("sdirect submit --wrap true -d afterok:" + job);
  CHECK(across.code == 1);
  CHECK_THAT(across.err, says("another cluster"));
}

LAB_TEST("a node list is whole or absent, from submission to the end") {
  write("epilog", fmt::format("#!/bin/sh\nPATH=/bin\n[ \"$SLURMD_NODENAME\" != n3 ] || {}\n",
                              until_exists(folder / "cleaned")));
  must("chmod +x epilog");
  const PrivateCluster cluster({.nodes = 4, .lines = {"Epilog=" + (folder / "epilog").native()}});
  const Json all = {"n1", "n2", "n3", "n4"};

  const std::string job = submit(fmt::format("-N4 --hold --wrap '{}'", until_exists("go")));
  CHECK(status(job)["nodes"].is_null());
  CHECK(sh("sdirect nodes " + job).code == 1);
  CHECK(sh("sdirect nodes " + job).out.empty());

  must("scontrol release " + number(job));
  await_state(job, "RUNNING");
  CHECK(status(job)["nodes"] == all);
  CHECK(status(job)["nodelist"] == "n[1-4]");

  write("go", "");
  eventually("Slurm to list one node",
             [&] { return must("squeue -h -o '%T %N'") == "COMPLETING n3"; });
  const Json cleaning = status(job);
  CHECK(cleaning["nodes"].is_null());
  CHECK(cleaning["nodelist"].is_null());
  CHECK(cleaning["finished"] == false);
  CHECK(cleaning["succeeded"] == false);
  CHECK(must("sdirect nodes " + job) == "n1\nn2\nn3\nn4");
  CHECK(sh("sdirect wait --timeout 0.3 " + job).code == 124);

  write("cleaned", "");
  const Result done = sh("sdirect wait --json " + job);
  CHECK(done.code == 0);
  CHECK(done.json()["nodes"] == all);
  CHECK(must("sdirect nodes " + job) == "n1\nn2\nn3\nn4");
}

LAB_TEST("a script's partition beats the one that the shell happens to hold") {
  write("job.sh", "#!/bin/sh\n#SBATCH --partition=milan\necho \"$SLURM_JOB_PARTITION\"\n");
  REQUIRE(field(must("SBATCH_PARTITION=rome sbatch --parsable job.sh"), "Partition") == "rome");

  const Result result = sh("SBATCH_PARTITION=rome sdirect submit --wait -o out job.sh");
  CHECK(status(result.line())["partition"] == "milan");
  CHECK(read("out") == "milan\n");
  CHECK(result.err ==
        "sdirect: SBATCH_PARTITION=rome is ignored: --partition=milan (job.sh:2) holds\n");

  CHECK(sh("SBATCH_PARTITION=milan sdirect submit -H job.sh").err.empty());
  CHECK(field(must("SBATCH_PARTITION=rome sdirect submit -H --wrap true"), "Partition") == "rome");
}

LAB_TEST("an array has a state, code and nodes for each task, and ends when all have") {
  write("job.sh",
        fmt::format(
            "#!/bin/sh\n#SBATCH --array=0-1 -N2 -o job.out_%a\necho \"task $SLURM_ARRAY_TASK_ID\"\n"
            "[ \"$SLURM_ARRAY_TASK_ID\" = 1 ] && exit 0\n{}\nexit 3\n",
            until_exists("go")));
  const std::string job = submit("job.sh");
  await_state(job + "_1", "COMPLETED");
  await_state(job + "_0", "RUNNING");
  // The record with the array's own number is its last task, which has ended well.
  REQUIRE(must(fmt::format("squeue -h -t all -j {0} -o '%A %T' | grep '^{0} '", number(job))) ==
          number(job) + " COMPLETED");

  const Json running = status(job);
  CHECK(running["state"] == "RUNNING");
  CHECK(running["finished"] == false);
  CHECK(running["counts"] == Json({{"COMPLETED", 1}, {"RUNNING", 1}}));
  CHECK(sh("sdirect wait --timeout 0.3 " + job).code == 124);
  CHECK(sh("sdirect wait " + job + "_1").code == 0);

  write("go", "");
  CHECK(sh("sdirect wait " + job).code == 3);
  const Json done = status("--tasks " + job);
  CHECK(done["state"] == "FAILED");
  CHECK(done["complete"] == true);
  REQUIRE(done["tasks"].size() == 2);
  std::string hosts;
  for (const std::size_t index : {0U, 1U}) {
    const Json& task = done["tasks"][index];
    const std::string id = fmt::format("{}_{}", job, index);
    CHECK(task["job"] == id);
    CHECK(task["index"] == index);
    CHECK(task["state"] == (index == 0 ? "FAILED" : "COMPLETED"));
    CHECK(task["exit_code"] == (index == 0 ? 3 : 0));
    CHECK(task["nodes"].size() == 2);
    CHECK(task["nodelist"] == field(id, "NodeList"));
    CHECK(read(task["stdout"].get<std::string>()) == fmt::format("task {}\n", index));
    CHECK(status(task["raw_id"].dump())["job"] == (index == 0 ? id : job));
    hosts += " " + field(id, "NodeList");
  }
  CHECK(must("sdirect nodes " + job) ==
        must(fmt::format("scontrol show hostnames '{}' | sort -u", hosts)));
}
