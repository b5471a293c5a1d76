#include "cluster/common.hpp"

namespace {

void write_filter() {
  must("mkdir own");
  write("own/cli_filter.lua", R"(
function slurm_cli_setup_defaults(options, early) return slurm.SUCCESS end
function slurm_cli_post_submit(offset, job, step) return slurm.SUCCESS end
function slurm_cli_pre_submit(options, offset)
  if options["job-name"] == "forbidden" then
    slurm.log_error("that name is not allowed")
    return slurm.ERROR
  end
  options["comment"] = "filtered"
  return slurm.SUCCESS
end
)");
}

const Words filtered{"CliFilterPlugins=lua", "PartitionName=other Nodes=ALL"};

}  // namespace

LAB_TEST("a host's cli_filter sees every submission") {
  write_filter();
  const PrivateCluster cluster({.lines = filtered});
  write("job.sh", "#!/bin/sh\n#SBATCH -p other -o out\nprintf '<%s>' \"$@\"\nexit 3\n");

  const Result result = sh("SBATCH_PARTITION=main sdirect submit --json job.sh 'a b' '$(x)' -N9");
  const std::string job = result.json()["job"];
  CHECK(result.json()["route"] == "sbatch");
  CHECK(result.json()["route_reason"] == "this host runs the cli_filter lua");
  CHECK_THAT(result.err, says("SBATCH_PARTITION=main is ignored"));
  CHECK(sh("sdirect wait " + job).code == 3);
  CHECK(read("out") == "<a b><$(x)><-N9>");
  CHECK(field(job, "Comment") == "filtered");
  CHECK(field(job, "Partition") == "other");
  CHECK(field(job, "Command") == folder / "job.sh");

  CHECK_THAT(must("sdirect submit --dry-run job.sh"),
             says("sbatch: this host runs the cli_filter lua"));
  CHECK(sh("sdirect submit --test-only --json job.sh").json()["partition"] == "other");
  const Result refused = sh("sdirect submit -J forbidden job.sh");
  CHECK(refused.code == 1);
  CHECK_THAT(refused.err, says("that name is not allowed"));
  CHECK(sh("sdirect submit --wait -a 0-1 --wrap true").code == 0);

  write("direct.toml", "submit = 'direct'\n");
  CHECK(field(must("SDIRECT_SITE_CONFIG=direct.toml sdirect submit -H job.sh"), "Comment").empty());
  CHECK_THAT(sh("SDIRECT_CONFIG=direct.toml sdirect submit job.sh").err,
             says("only the site's file"));
}

LAB_TEST("through sbatch, a job is still cleaned, rewritten and waited for by sdirect") {
  write_filter();
  const PrivateCluster cluster({.nodes = 2, .lines = filtered});
  write("config.toml", "gpus = 'gres'\ntime = 7\n");
  setenv("SDIRECT_CONFIG", "config.toml", 1);

  write("job.sh",
        "\xEF\xBB\xBF#!/bin/sh\r\n#SBATCH --wait -n1 --gpus-per-task=2\r\n#SBATCH -o out\r\necho "
        "\"$1\"\r\nkill -9 $$\r\n");
  const Result result = sh("sdirect submit job.sh argument");
  CHECK(result.code == 137);
  const std::string job = result.lines().at(0);
  CHECK(read("out") == "argument\n");
  CHECK(field(job, "JobName") == "job.sh");
  CHECK(field(job, "TimeLimit") == "00:07:00");
  CHECK(field(job, "TresPerNode").ends_with("gpu:2"));

  const std::string next =
      sh("sdirect submit -H -p other : -n1 -d afterany:" + submit("-H --wrap true"), "#!/bin/sh\n")
          .line();
  CHECK(status(next)["components"].size() == 2);
  CHECK(field(next + "+0", "Partition") == "other");

  write("pbs.sh", "#!/bin/sh\n#PBS -l walltime=00:09:00\n");
  CHECK(field(submit("-H pbs.sh"), "TimeLimit") == "00:09:00");
}

LAB_TEST("a SPANK plugin's option reaches the job") {
  must("mkdir -p own/stack.d");
  write("own/plugstack.conf",
        fmt::format("# required absent.so\ninclude {}/own/stack.d/*.conf\n", folder.native()));
  write("own/stack.d/greeting.conf", "required " TEST_FOLDER "/spank_greeting.so\n");
  const PrivateCluster cluster({});
  const std::string body =
      "echo "
      "\"$_SLURM_SPANK_OPTION_greeting_greeting$SLURM_SPANK__SLURM_SPANK_OPTION_greeting_"
      "greeting\"\n";
  write("plain.sh", "#!/bin/sh\n" + body);
  write("directive.sh", "#!/bin/sh\n#SBATCH --greeting hello\n" + body);

  for (const char* arguments :
       {"--greeting hello plain.sh", "--greet=hello plain.sh", "directive.sh"}) {
    CAPTURE(arguments);
    submit(fmt::format("--wait -o out {}", arguments));
    CHECK_THAT(read("out"), says("hello"));
  }
  CHECK(sh("sdirect submit -H --json plain.sh").json()["route_reason"] ==
        "this host runs the SPANK plugin spank_greeting.so");
  CHECK(sh("sdirect submit --farewell=bye plain.sh").code == 2);

  write("site.toml", "inert_spank_plugins = ['spank_greeting.so']\n");
  setenv("SDIRECT_SITE_CONFIG", "site.toml", 1);
  CHECK(sh("sdirect submit -H --json plain.sh").json()["route"] == "direct");
  CHECK(sh("sdirect submit -H --json directive.sh").json()["route"] == "sbatch");
}
