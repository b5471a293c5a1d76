// The profile in integrations/snakemake, under the Snakemake that is on the PATH.

#include <csignal>
#include <cstdlib>

#include "cluster/common.hpp"

namespace {

using namespace std::chrono_literals;

const std::string status_script = "integrations/snakemake/sdirect-status ";

/// In a process group of its own, with SIGINT as a terminal would leave it.
std::future<Result> start_snakemake(const std::string& arguments) {
  return std::async(std::launch::async, [arguments] {
    return sh(
        "setsid -w bash -c 'echo $$ >pid; exec env --default-signal=INT snakemake "
        "--profile $PWD/integrations/snakemake --scheduler greedy " +
            arguments + "' >log 2>&1",
        {}, 1200s);
  });
}

void press_control_c() { kill(-std::stoi(read("pid")), SIGINT); }

int count_of(const std::string& command) { return std::stoi(sh(command + " | wc -l").out); }

void write_workflow(int parts) {
  write("Snakefile", fmt::format(R"(
rule all:
    input: "total", "never"

rule part:
    output: "parts/{{n}}"
    resources: mem_mb=100
    shell: "{} ; echo {{wildcards.n}} >{{output}}"

rule total:
    input: expand("parts/{{n}}", n=range({}))
    output: "total"
    threads: 2
    resources: runtime=7, mem_mb_per_cpu=50, slurm_partition="late", gpu=1, gpu_model="fake",
               slurm_extra="--comment='a b; $c'"
    shell: "cat {{input}} | wc -l >{{output}}"

rule broken:
    output: "never"
    shell: "touch {{output}}; exit 3"
)",
                                 until_exists("go"), parts));
}

}  // namespace

LAB_TEST("Snakemake finishes a workflow through a failing rule and a controller's restart") {
  const char* wanted = std::getenv("WORKFLOW_JOBS");
  const int jobs = wanted != nullptr ? std::stoi(wanted) : 6;
  const PrivateCluster cluster({.lines = {"MessageTimeout=3", "PartitionName=late Nodes=ALL"}});
  write_workflow(jobs - 2);

  // One outage meets a submission, and the other the checks of running jobs.
  cluster.stop("slurmctld");
  auto snakemake = start_snakemake("--keep-going --jobs 200 --latency-wait 1");
  await_text("log", "cannot reach");
  cluster.start_controller();
  eventually("the submissions", [&] { return count_of("grep ^Submitted log") == jobs - 1; });
  cluster.stop("slurmctld");
  eventually("a failed check",
             [&] { return count_of("grep -E '^sdirect: own:[0-9]+: cannot reach' log") > 0; });
  cluster.start_controller();
  write("go", "");
  const Result result = snakemake.get();

  CAPTURE(sh("grep -vE '^( |$|rule|\\[|Sub|Fin|[0-9]+ of)' log").out);
  CHECK(result.code == 1);
  CHECK(read("total") == fmt::format("{}\n", jobs - 2));
  CHECK_FALSE(std::filesystem::exists("never"));
  CHECK(count_of("grep '^Error in rule' log | sort -u") == 1);
  CHECK_THAT(read("log"), says("Error in rule broken") && says("failed with exit code 1"));
  CHECK(count_of("squeue -h -t all") == jobs);
  CHECK(count_of("squeue -h -t completed") == jobs - 1);
  CHECK(must("squeue -h -t all -n total -o '%c %l %m %P %k'") == "2 7:00 50M late a b; $c");
  CHECK(count_of("scontrol -o show job | grep 'TresPerJob=gres.gpu:fake:1'") == 1);
}

LAB_TEST("Ctrl-C in Snakemake leaves no job, not even one whose submission was under way") {
  const PrivateCluster cluster({.lines = {"MessageTimeout=60"}});
  write_workflow(200);
  auto snakemake = start_snakemake(R"(--jobs 200 --default-resources "slurm_extra=\"-H\"")");
  eventually("some submissions", [] { return count_of("grep ^Submitted log") >= 5; });
  const bool frozen = GENERATE(false, true);
  if (frozen) {
    cluster.signal("slurmctld", SIGSTOP);
    const std::string submitter = "pgrep -g $(cat pid) -f '^sdirect submit'";
    eventually("a submission to hang", [&] {
      const std::string first = sh(submitter).out;
      return !first.empty() && sh("sleep 1; " + submitter).out == first;
    });
  }
  press_control_c();
  CHECK(snakemake.get().code != 0);
  if (frozen) cluster.signal("slurmctld", SIGCONT);

  eventually("the profile's scripts to end", [] { return sh("pgrep -g $(cat pid)").code == 1; });
  CAPTURE(read("log"));
  CHECK(must("squeue -h -t all -o %T | sort -u") == "CANCELLED");
}

LAB_TEST("Snakemake's status is one word, and never success for a job that has vanished") {
  const PrivateCluster cluster({.lines = {"MinJobAge=2", "MessageTimeout=3"}});
  // Other tests' submissions would outdate the listing.
  setenv("XDG_RUNTIME_DIR", folder.c_str(), 1);
  const std::string held = submit("-H --wrap true");
  const std::string done = submit("--wait --wrap true");
  CHECK(must(status_script + done) == "success");
  auto requests = requests_during([&] {
    CHECK(must("for n in $(seq 50); do " + status_script + held + "; done | uniq") == "running");
  });
  CHECK_FALSE(requests.contains("REQUEST_JOB_INFO_SINGLE"));
  CHECK(requests["REQUEST_JOB_USER_INFO"] <= 10);

  await_purge(done);
  must("sdirect cancel " + held);
  CHECK(must(status_script + held) == "failed");
  CHECK(must(status_script + done) == "failed");
  const std::string last = submit("-H --wrap true");
  cluster.stop("slurmctld");
  CHECK(must(status_script + last) == "running");
}
