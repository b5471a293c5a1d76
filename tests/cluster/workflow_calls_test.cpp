// The two calls that a workflow manager such as row needs: submit a script, and ask which of its
// jobs are still active.

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

namespace {

/// A local cluster, and a second one that forgets jobs soon and takes GPUs only as --gres.
struct TwoClusters : Workspace {
  PrivateCluster home{{.name = "home", .lines = {"MessageTimeout=3"}, .accounting = true}};
  PrivateCluster mogonki{{.name = "mogonki",
                          .nodes = 2,
                          .lines = {"SelectType=select/linear", "SelectTypeParameters=CR_Memory",
                                    "MinJobAge=2", "FirstJobId=51245"},
                          .accounting_of = &home}};

  TwoClusters() { home.make_local(); }

  static std::string script(const std::string& command) {
    return "#!/bin/sh\n#SBATCH --clusters=mogonki --ntasks=1 --gpus-per-task=2\n" + command + "\n";
  }

  void await_purge_there(const std::string& job) const {
    mogonki.make_local();
    await_purge(job);
    home.make_local();
  }
};

}  // namespace

TEST_CASE_METHOD(TwoClusters, "the command submits standard input, and tells what is active") {
  REQUIRE(sh("sbatch --parsable", script("true")).code != 0);
  CHECK(sh("sdirect submit --parsable", script("squeue -h -j $SLURM_JOB_ID -o %b")).line() ==
        "51245;mogonki");
  await_text("slurm-51245.out", "gpu:2");
  await_purge_there("mogonki:51245");
  const std::string running = sh("sdirect submit", script(until_exists("go"))).line();
  const std::string held = sh("sdirect submit -H --parsable", script("true")).line();
  const std::string local = number(submit("-H --wrap true"));

  const std::string ask = "sdirect status --active --format '{id};{cluster}' -";
  const std::string ids = fmt::format("51245;mogonki {} {} {} 51246\n", running, held, local);
  const Result active = sh(ask, ids);
  CHECK(active.code == 0);
  CHECK(active.err.empty());
  CHECK(active.lines() == Words{"51246;mogonki", held, local + ";home"});
  CHECK(must(ask + " </dev/null").empty());

  mogonki.stop("slurmctld");
  CHECK(sh(ask, ids).code == 1);
  write("go", "");
}

TEST_CASE_METHOD(TwoClusters, "the library submits a text, and tells what is active") {
  using sdirect::JobId;
  sdirect::Client slurm;
  const JobId gone = slurm.submit(sdirect::JobRequest::from_text(script("true"))).id;
  await_purge_there(gone.to_string());
  const JobId running = slurm.submit(sdirect::JobRequest::from_text(script(until_exists("go")))).id;
  const std::string array = number(submit("--array=0-3 -H --wrap true"));
  // As a range, so that no release keeps a record of them.
  must(fmt::format("scancel '{}_[0,2]'", array));

  const auto jobs =
      JobId::parse_list(fmt::format("51245;mogonki 51246;mogonki 51246 {0} {0}_0 {0}_1", array));
  CHECK(slurm.active(jobs) == std::vector{running, jobs[3], jobs[5]});
  CHECK(slurm.active({}).empty());
  CHECK_THROWS_WITH(slurm.active(JobId::parse_list(array + "_[3-9]")), says("has no task"));
  CHECK_THROWS_WITH(slurm.active(JobId::parse_list("1;nowhere")), says("nowhere"));

  mogonki.stop("slurmctld");
  CHECK_THROWS_AS(slurm.active(jobs), sdirect::Unreachable);
  write("go", "");
}

LAB_TEST("a failed submission's JSON tells whether to try again") {
  const PrivateCluster cluster({.lines = {"MessageTimeout=3"}});
  const auto kind_of = [](const std::string& arguments) {
    const Result result = sh("sdirect submit --json " + arguments);
    CHECK(result.code == 1);
    CHECK(result.json()["job"] == nullptr);
    return result.json()["error"]["kind"];
  };
  CHECK(kind_of("-p nowhere --wrap true") == "refused");
  CHECK(kind_of("--each absent.sh") == "bad_input");
  cluster.stop("slurmctld");
  CHECK(kind_of("--wrap true") == "unreachable");
}
