#include "cluster/common.hpp"

namespace {

/// The indices whose squeue field has the value.
std::string tasks_with(const std::string& job, const std::string& code, const std::string& value) {
  return must(
      fmt::format("squeue -h -r -t all -j {} -o '%K {}' | awk '$2 == \"{}\" {{ print $1 }}' | sort "
                  "-n | paste -sd,",
                  number(job), code, value));
}

}  // namespace

LAB_TEST("holds and releases touch only the tasks that are named") {
  const std::string job = submit("-b now+1day -a 0-5 --wrap true");
  const auto held = [&] { return tasks_with(job, "%r", "JobHeldUser"); };
  must(fmt::format("sdirect hold '{0}_[1-2]' {0}_5", job));
  CHECK(held() == "1,2,5");
  must("sdirect release " + job + "_2");
  CHECK(held() == "1,5");
  must(fmt::format("sdirect cancel {0}_3; sdirect hold '{0}_[3-4]'", job));
  CHECK(held() == "1,4,5");
  CHECK(sh("sdirect hold " + job + "_9").code == 1);
  must("sdirect hold " + job);
  CHECK(held() == "0,1,2,4,5");
  must("sdirect release " + job);
  CHECK(held().empty());
  must("sdirect cancel " + job);
  CHECK_THAT(sh("sdirect hold " + job).err, says("already ended"));
}

LAB_TEST("requeue --failed runs only the failed tasks again") {
  const std::string job = submit(
      "-a 0-3 --wrap 'echo >>ran$SLURM_ARRAY_TASK_ID; [ -e mended ] || exit $((SLURM_ARRAY_TASK_ID "
      "% 2))'");
  CHECK(sh("sdirect wait " + job).code == 1);
  write("mended", "");
  CHECK(must("sdirect requeue --failed " + job).empty());
  CHECK(tasks_with(job, "%T", "PENDING") == "1,3");
  hurry(job + "_1");
  hurry(job + "_3");
  CHECK(sh("sdirect wait " + job).code == 0);
  CHECK(read("ran0") + "," + read("ran1") + "," + read("ran2") + "," + read("ran3") ==
        "\n,\n\n,\n,\n\n");
  must("sdirect requeue --failed " + job);
  CHECK(status(job)["succeeded"] == true);
  must("sdirect requeue " + job + "_3");
  CHECK(tasks_with(job, "%T", "PENDING") == "3");
  CHECK_THAT(sh("sdirect requeue " + submit("--wait --no-requeue --wrap true")).err,
             says("cannot requeue"));
}

LAB_TEST("a signal reaches the script, the steps or both, and one task alone") {
  write("listen.sh",
        "trap 'echo $1 >>heard$SLURM_ARRAY_TASK_ID' USR1\ntrap 'echo $1 "
        ">>done$SLURM_ARRAY_TASK_ID' USR2\n"
        "echo $1 >>up\nmkfifo $1$SLURM_ARRAY_TASK_ID\nwhile :; do read -r -t 0.1 "
        "<>$1$SLURM_ARRAY_TASK_ID; done\n");
  const auto [flag, heard] = GENERATE(table<std::string, std::string>(
      {{"--batch", "script"}, {"--steps", "step"}, {"", "script\nstep"}}));
  CAPTURE(flag);
  must("rm -f up heard? done? script? step?");
  const std::string job =
      submit("-a 0-1 --wrap 'srun bash listen.sh step & exec bash listen.sh script'");
  eventually("the listeners", [] { return sh("wc -l <up").out == "4\n"; });
  must(fmt::format("sdirect cancel --signal USR1 {} {}_1", flag, job));
  eventually("the signal",
             [&, wanted = heard + "\n"] { return sh("sort -u heard1").out == wanted; });
  must("sdirect cancel --signal sigusr2 " + job);
  eventually("the last signal", [] {
    return sh("sort -u done0; sort -u done1").out == "script\nstep\nscript\nstep\n";
  });
  CHECK(must("sort -u heard1") == heard);
  CHECK_FALSE(std::filesystem::exists("heard0"));
  CHECK(status(job)["counts"] == Json({{"RUNNING", 2}}));
  must("sdirect cancel --wait " + job);
  CHECK(status(job)["finished"] == true);
  CHECK_THAT(sh("sdirect cancel --signal USR1 " + submit("-H --wrap true")).err,
             says("has not started"));
}

LAB_TEST("cancelling many goes on past errors, and lists the survivors") {
  write("job.sh", "#!/bin/sh\n");
  must("sdirect submit -H -J many --each $(yes job.sh | head -200) >ids");
  must("sed -n '1~7s/.*://p' ids | xargs scancel");
  const std::string roots = "alpha:" + must("squeue -h -u root -o %i");
  const Result result = sh(fmt::format("sed '100a {}' ids | sdirect cancel -", roots));
  CHECK(result.code == 1);
  CHECK(result.err.starts_with("sdirect: " + roots + ": "));
  CHECK(std::ranges::count(result.err, '\n') == 1);
  CHECK(must("squeue -h -n many").empty());
  CHECK(sh("sdirect hold --json " + roots).json()["error"]["kind"] == "denied");
}

LAB_TEST("cancelling many by their own numbers touches no other task") {
  const std::string job = submit("-a 0-3 --wrap 'exec sleep 300'");
  await_state(job, "RUNNING");
  must(fmt::format("sdirect cancel --wait {} {}", status(job + "_0")["raw_id"].dump(),
                   status(job + "_2")["raw_id"].dump()));
  CHECK(tasks_with(job, "%T", "RUNNING") == "1,3");
  must("sdirect cancel " + job);
}

LAB_TEST("where jobs are private, one's own are always found") {
  setenv("SLURM_CONF", "/etc/slurm-discreet/slurm.conf", 1);
  write("job.sh", "#!/bin/sh\n");
  must("sdirect submit -H -p unlisted --each $(yes job.sh | head -30) >ids");
  CHECK(must("sdirect status --format {job}") == must("cat ids"));
  CHECK(must("sdirect status --format {state} - <ids | uniq -c | tr -d ' '") == "30PENDING");
  CHECK(status("1")["state"] == "UNKNOWN");
  must("sdirect release - <ids; sdirect wait - <ids");
}
