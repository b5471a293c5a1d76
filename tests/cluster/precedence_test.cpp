#include "cluster/common.hpp"

LAB_TEST("the mode decides between a script and the shell's variables") {
  write("job.sh", "#!/bin/sh\n#SBATCH -H -p milan --mem=300\n");
  const auto [mode, partition, limit] =
      GENERATE(table<std::string, std::string, std::string>({{"fill", "milan", "00:07:00"},
                                                             {"override", "rome", "00:07:00"},
                                                             {"ignore", "milan", "UNLIMITED"}}));
  const Result result =
      sh("SBATCH_PARTITION=rome SBATCH_TIMELIMIT=7 SBATCH_MEM_PER_CPU=50 "
         "sdirect submit --sbatch-env=" +
         mode + " job.sh");
  CHECK(field(result.line(), "Partition") == partition);
  CHECK(field(result.line(), "TimeLimit") == limit);
  CHECK(field(result.line(), "MinMemoryNode") == "300M");
  CHECK(result.err.empty() == (mode != "fill"));
}

LAB_TEST("a dry run shows each option's source, and submits nothing") {
  write("job.sh", "#!/bin/sh\n#SBATCH -J dry-run -t 5\n");
  write("site.toml", "partition = 'rome'\nqos = 'normal'\n");
  must("mkdir -p config/sdirect");
  write("config/sdirect/config.toml",
        "[cluster.alpha]\npartition = 'milan'\n[cluster.beta]\nnodes = 9\n");
  const std::string command =
      "SDIRECT_SITE_CONFIG=site.toml XDG_CONFIG_HOME=config SBATCH_ACCOUNT=physics sdirect submit "
      "-t9 ";
  CHECK(must(command + "--dry-run job.sh | tr -s ' '") ==
        "cluster alpha\nroute direct\n--qos=normal site.toml:2\n--partition=milan "
        "config/sdirect/config.toml:2\n"
        "--account=physics SBATCH_ACCOUNT\n--job-name=dry-run job.sh:2\n--time=9 flag");
  CHECK(sh(command + "--dry-run --json job.sh").json()["options"][4] ==
        Json({{"component", 0}, {"name", "time"}, {"value", "9"}, {"source", "flag"}}));
  CHECK(must("squeue -h -t all -n dry-run").empty());
  CHECK(field(must(command + "-H job.sh"), "Partition") == "milan");
}

LAB_TEST("a trial says when and where, and submits nothing") {
  // Other tests' jobs would move the forecast between the two questions.
  const PrivateCluster cluster({.nodes = 4, .lines = {"PartitionName=milan Nodes=n[3-4]"}});
  write("job.sh", "#!/bin/sh\n#SBATCH --test-only -J trial -p milan -N2\n");
  const Json forecast = sh("sdirect submit --json -b 2036-01-01 job.sh").json();
  CHECK(forecast["nodelist"] == "n[3-4]");
  CHECK(forecast["partition"] == "milan");
  CHECK_THAT(must("TZ=UTC sbatch -b 2036-01-01 job.sh 2>&1"),
             says(forecast["start_time"].get<std::string>().substr(0, 13)));
  CHECK(sh("sdirect submit -N3 job.sh").code == 1);
  CHECK(must("squeue -h -t all -n trial").empty());
}

LAB_TEST("a shell set up for one cluster misdirects no job on another") {
  const BetaLock beta;
  const std::string shell = "SLURM_CLUSTERS=alpha SBATCH_PARTITION=rome ";
  REQUIRE(sh(shell + "sbatch -M beta --wrap true").code != 0);
  const Result result =
      sh(shell +
         "sdirect submit --wait -M beta -o out --wrap "
         "'echo $SLURM_CLUSTERS; srun printenv SLURMD_NODENAME; test -r $SLURM_CONF'");
  CHECK(result.code == 0);
  CHECK(read("out") == "beta\nb1\n");
  CHECK(result.err ==
        "sdirect: SBATCH_PARTITION=rome is ignored: this shell is set up for alpha, not beta\n");
}

LAB_TEST("a job that is submitted from inside another does not inherit its shape") {
  write("inner.sh",
        "#!/bin/sh\n#SBATCH -n1 --mem=100\nsrun echo \"task ${SLURM_ARRAY_TASK_ID-none}\"\n");
  const auto inner_output = [](const std::string& command) {
    submit(fmt::format(
        "--wait -a 3 -n2 -c4 --mem-per-cpu=50 --wrap 'srun -n1 {} -o out inner.sh >id'", command));
    sh("sdirect wait - <id");
    return read("out");
  };
  REQUIRE(inner_output("sbatch") != "task none\n");
  CHECK(inner_output("sdirect submit") == "task none\n");
}

LAB_TEST("of several clusters, the one that starts the job first gets it") {
  const PrivateCluster near({.name = "near", .accounting = true});
  const PrivateCluster far({.name = "far", .nodes = 2, .accounting_of = &near});
  near.make_local();
  CHECK(submit("-M far,near -t1 --wait --wrap true").starts_with("near:"));
  CHECK(submit("-M near,far -N2 --wait --wrap true").starts_with("far:"));
  await_state(submit("--exclusive -t60 --wrap 'sleep 300'"), "RUNNING");
  CHECK(submit("-M all -t1 --wait --wrap true").starts_with("far:"));
  CHECK_THAT(sh("sdirect submit -M near,far -N3 --wrap true").err, says("no cluster can take"));
  must("scancel --me");
}

LAB_TEST("a GPU request reaches each cluster in the form that it takes") {
  const PrivateCluster modern({.name = "modern", .nodes = 2, .accounting = true});
  const PrivateCluster linear(
      {.name = "linear",
       .nodes = 2,
       .lines = {"SelectType=select/linear", "SelectTypeParameters=CR_Memory"},
       .accounting_of = &modern});
  const auto gres = [](const std::string& job) {
    return must(fmt::format("squeue -M {} -h -t all -j {} -o %b | tail -1 | sed 's/^gres.//'",
                            job.substr(0, job.find(':')), number(job)));
  };
  for (const PrivateCluster* local : {&linear, &modern}) {
    local->make_local();
    REQUIRE(sh("sbatch -M linear -H -n2 --gpus-per-task=1 --wrap true").code != 0);
    REQUIRE(sh("sbatch -M linear -H --gpus=1 --wrap true").code != 0);
    CHECK(gres(submit("-M linear -H -N2 --ntasks-per-node=2 --gpus-per-task=1 --wrap true")) ==
          "gpu:2");
    CHECK(gres(submit("-M linear -H -N2 --gpus=fake:2 --wrap true")) == "gpu:fake:1");
    CHECK_THAT(sh("sdirect submit -M linear -n3 --gpus-per-task=1 --wrap true").err,
               says("add an --ntasks-per-node"));
  }
  CHECK(gres(submit("-M linear --wait -G1 --wrap true")) == "gpu:1");

  CHECK(gres(submit("-H -n1 --gpus-per-task=2 --wrap true")) == "N/A");
  write("config.toml", "[cluster.modern]\ngpus = 'gres'\n");
  CHECK(gres(must(
            "SDIRECT_CONFIG=config.toml sdirect submit -H -n1 --gpus-per-task=2 --wrap true")) ==
        "gpu:2");
}
