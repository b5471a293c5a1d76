// Jobs that the controller has forgotten.

#include <csignal>
#include <regex>

#include "cluster/common.hpp"

namespace {

const std::string quick_purge = "MinJobAge=2";

/// The controller's answer, without what accounting does not keep.
Json as_accounting_keeps(Json status) {
  status.erase("source");
  // A controller that restarts tells accounting of each ending again, without who cancelled it.
  status["explanation"] = std::regex_replace(status["explanation"].get<std::string>(),
                                             std::regex(R"( \(?by labuser\)?)"), "");
  if (status["reason"] != "OutputFileError") status["reason"] = nullptr;
  if (!slurm_since(24, 5)) {
    status["stdout"] = status["stderr"] = nullptr;
    if (status["reason"] == "OutputFileError") status.erase("explanation");
  }
  for (const char* parts : {"tasks", "components"}) {
    if (!status.contains(parts)) continue;
    for (Json& part : status[parts]) part = as_accounting_keeps(part);
  }
  return status;
}

/// A sacct that notes each run in a file, and passes its output through a filter.
void wrap_sacct(const std::string& filter) {
  must("mkdir -p bin");
  write("bin/sacct",
        fmt::format("#!/bin/sh\necho >>runs\n{} \"$@\" | {}\n", must("command -v sacct"), filter));
  must("chmod +x bin/sacct");
}

}  // namespace

LAB_TEST("accounting gives the answer that the controller gave, for every kind of ending") {
  const PrivateCluster cluster(
      {.nodes = 4,
       .lines = {"PreemptType=preempt/partition_prio", "PreemptMode=CANCEL",
                 "PartitionName=urgent Nodes=n4 PriorityTier=9"},
       .accounting = true});
  const auto running = [](const std::string& options) {
    const std::string job = submit(options + " --wrap 'touch up$SLURM_JOB_ID; exec sleep 300'");
    eventually("the script", [&] { return std::filesystem::exists("up" + number(job)); });
    return job;
  };
  const std::string late = submit("-H -x n[3-4] -t1 --deadline=now+62 --wrap true");
  const std::string timed_out = running("-w n1 -t5");
  const std::string cancelled = running("-w n1");
  const std::string stranded = running("-w n3 --no-requeue");
  const std::string preempted = running("-w n4 --exclusive");
  const std::string held = submit("-H --wrap true");
  const std::string requeued =
      submit("-w n1 --wrap '[ -n \"$SLURM_RESTART_COUNT\" ] || { touch again; exec sleep 300; }'");
  const std::string gappy = submit("-H -w n2 -a 0-4 --wrap 'exit $SLURM_ARRAY_TASK_ID'");
  const std::string dropped = submit("-H -a 1-9:4 --wrap true");
  Words jobs{late, timed_out, cancelled, stranded, preempted,
             held, requeued,  gappy,     dropped,  submit("-p urgent --wrap true")};
  for (const char* options :
       {R"(-N2 -J $'a|b\nc' -o %x-%j -e err --wrap 'srun sh -c "exit 4"; true')", "--wrap 'exit 1'",
        "--wrap 'exit 3'", "--wrap 'kill -9 $$'",
        R"(--wrap 'exec env --default-signal sh -c "kill -HUP \$\$"')",
        "-o /usr/nope/out --wrap true", "-w n1 : -w n2 --wrap 'exit 5'"}) {
    jobs.push_back(submit(fmt::format("-x n[3-4] {}", options)));
  }
  const std::string high = submit("-w n1 --wrap 'exit 137'");
  eventually("the first attempt", [] { return std::filesystem::exists("again"); });
  must(
      fmt::format("scontrol update job={} EndTime=now+2; scancel {} {} {} {}_[1-2]; scontrol "
                  "release {}; scontrol requeue {}\n"
                  "scontrol update node=n3 state=down reason=test",
                  number(timed_out), number(cancelled), number(held), number(dropped),
                  number(gappy), number(gappy), number(requeued)));
  hurry(requeued);
  await_state(timed_out, "TIMEOUT");
  must("scontrol release " + number(late));

  const std::string list = fmt::format("{}", fmt::join(jobs, " "));
  const Words before = sh("sdirect wait --json --tasks " + list).lines();
  REQUIRE(before.size() == jobs.size());
  CHECK(must("sdirect status --format {state} " + list + " | sed -n 1,9p | paste -sd' '") ==
        "DEADLINE TIMEOUT CANCELLED NODE_FAIL PREEMPTED CANCELLED COMPLETED FAILED CANCELLED");
  cluster.reconfigure(quick_purge);
  eventually("the purge", [] { return must("squeue -h -t all").empty(); });
  const Words after = sh("sdirect wait --json --tasks " + list).lines();
  REQUIRE(after.size() == jobs.size());
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    const Json theirs = as_accounting_keeps(Json::parse(before[at]));
    CAPTURE(theirs);
    CHECK(Json::diff(theirs, as_accounting_keeps(Json::parse(after[at]))) == Json::array());
    CHECK(Json::parse(after[at])["source"] == "accounting");
  }
  // Before 25.11, sacct takes 128 off.
  CHECK(sh("sdirect wait " + high).code == (slurm_since(25, 11) ? 137 : 9));
  CHECK(must("sdirect nodes " + jobs[10]) == "n1\nn2");
}

LAB_TEST(
    "a running, a purged and a never-issued job each get their own answer, on their own cluster") {
  const PrivateCluster near({.name = "near", .lines = {quick_purge}, .accounting = true});
  const PrivateCluster far({.name = "far", .lines = {quick_purge}, .accounting_of = &near});
  REQUIRE(submit("--wrap 'exit 7'") == "far:1");
  REQUIRE(submit("-M near --wrap 'exit 8'") == "near:1");
  REQUIRE(submit("-M near -H --wrap true") == "near:2");
  await_purge("1");
  near.make_local();
  await_purge("1");
  const std::string query =
      "sdirect status --format '{job} {state} {exit_code} {source}' 2 1 far:1 999";
  const std::string answer =
      "near:2 PENDING  controller\nnear:1 FAILED 8 accounting\nfar:1 FAILED 7 accounting\nnear:999 "
      "UNKNOWN  \n";
  CHECK(sh(query).out == answer);
  CHECK(sh("PATH=" COMMAND_FOLDER
           " TZ=Asia/Tokyo SACCT_FORMAT=x SACCT_FEDERATION=1 SLURM_TIME_FORMAT=relative "
           "SLURM_JSON=pretty SLURM_BITSTR_LEN=1 " +
           query)
            .out == answer);
  CHECK(status("999")["error"]["kind"] == "not_found");
  CHECK(status("-M near,far 1")["error"]["kind"] == "ambiguous");
  CHECK(sh("sdirect cancel 1 far:1").code == 0);

  wrap_sacct("cat");
  CHECK(sh("seq 3000 | PATH=bin:$PATH sdirect status --format {exit_code} - 2>/dev/null | grep .; "
           "wc -l <runs")
            .out == "8\n1\n");
  CHECK(sh("seq 30000 -1 1 | sdirect status --format {exit_code} - 2>/dev/null | grep .").out ==
        "8\n");
  wrap_sacct("sed s/8:0/eight/");
  CHECK_THAT(sh("PATH=bin:$PATH sdirect wait 1").err, says("cannot read the ExitCode"));
}

LAB_TEST("without accounting a purged job is unknown, and everything else works") {
  const PrivateCluster cluster({.lines = {quick_purge}});
  const std::string job = submit("--wait --wrap true");
  await_purge(job);
  const Result result = sh("sdirect wait --json " + job);
  CHECK(result.code == 125);
  CHECK(result.json()["state"] == "UNKNOWN");
  CHECK(result.json()["error"]["kind"] == "no_accounting");
  CHECK(sh("sdirect status --active " + job).code == 0);
  CHECK_THAT(sh("sdirect history").err, says("own has no accounting"));
  CHECK_THAT(sh("sdirect submit --wrap true -d afterok:" + job).err, says("cannot tell whether"));
}

LAB_TEST("a job that ends and is purged while accounting is down is not lost") {
  const PrivateCluster cluster({.lines = {quick_purge, "MessageTimeout=2"}, .accounting = true});
  cluster.stop("slurmdbd");
  const std::string job = submit("--wrap 'exit 6'");
  await_purge(job);
  CHECK(status(job)["error"]["kind"] == "accounting_down");
  auto waiting = start("sdirect wait " + job + " 2>err");
  await_text("err", "still waiting");
  cluster.start_accounting();
  CHECK(waiting.get().code == 6);
  CHECK(must("grep -c 'still waiting' err") == "1");

  cluster.signal("slurmdbd", SIGSTOP);
  CHECK(sh("timeout -s KILL 8 sdirect wait --timeout 0.5 " + job).code == 124);
  CHECK_THAT(sh("sdirect status " + job).err, says("sacct gave no answer"));
}

LAB_TEST("accounting that still says RUNNING is asked again, for a bounded time") {
  const PrivateCluster cluster({.lines = {quick_purge}, .accounting = true});
  const std::string job = submit("--wait --wrap true");
  await_purge(job);
  const auto set = [&](const std::string& values) {
    must(fmt::format("mariadb -h 127.0.0.1 -u slurm --skip-ssl {} -e 'update own_job_table set {}'",
                     cluster.database(), values));
  };
  set("state = 1, time_end = 0");
  const Result stuck = sh("sdirect wait --json " + job);
  CHECK(stuck.code == 125);
  CHECK(stuck.json()["state"] == "UNKNOWN");
  CHECK_THAT(stuck.err, says("has not recorded its end"));
  wrap_sacct("cat");
  auto waiting = start("PATH=bin:$PATH sdirect wait " + job);
  eventually("a second try", [] { return sh("[ $(wc -l <runs) -ge 2 ]").code == 0; });
  set("state = 3, time_end = time_start + 1");
  CHECK(waiting.get().code == 0);
}

LAB_TEST("an array's purged tasks still count") {
  const PrivateCluster cluster({.lines = {quick_purge}, .accounting = true});
  write("job.sh", fmt::format("#!/bin/sh\n#SBATCH -a 0-3\n[ $SLURM_ARRAY_TASK_ID = 3 ] && {{ {}; "
                              "}}\nexit $(($SLURM_ARRAY_TASK_ID == 1 ? $1 : 0))\n",
                              until_exists("go")));
  const std::string ours = submit("job.sh 5");
  const std::string good = must("sbatch --parsable job.sh 0 -a 0-9");
  const std::string gappy = must("sbatch --parsable -H job.sh 0");
  must(fmt::format("scancel {0}_2; scontrol release {0}", gappy));
  const std::string task = ours + "_1";
  await_state(ours + "_3", "RUNNING");
  await_state(gappy + "_3", "RUNNING");
  eventually("the purge", [] { return must("squeue -h -t all -o %K | paste -sd,") == "3,3,3"; });
  CHECK(status(ours)["counts"] == Json({{"COMPLETED", 2}, {"FAILED", 1}, {"RUNNING", 1}}));
  CHECK(status(gappy)["counts"] == Json({{"COMPLETED", 2}, {"CANCELLED", 1}, {"RUNNING", 1}}));
  CHECK(Json::parse(sh("sdirect status --json").lines().at(0)) == status(ours));
  CHECK(status(task)["source"] == "accounting");
  CHECK(status(status(task)["raw_id"].dump())["job"] == task);
  const Result again = sh("sdirect requeue --failed " + ours);
  CHECK(again.out == "--array=1\n");
  CHECK(again.code == 1);

  write("go", "");
  for (const bool purged : {false, true}) {
    CAPTURE(purged);
    if (purged) eventually("the purge", [] { return must("squeue -h -t all").empty(); });
    CHECK(sh("sdirect wait " + ours).code == 5);
    CHECK(sh("sdirect wait " + good).code == 0);
    CHECK(sh("sdirect wait " + gappy).code == 1);
  }
  // Only the script had the indices.
  must("touch job.sh");
  CHECK(sh("sdirect wait " + good).code == 125);
  CHECK(sh("sdirect wait " + ours).code == 5);
}

LAB_TEST("a stored script gives a purged array's indices") {
  const PrivateCluster cluster(
      {.lines = {quick_purge, "AccountingStoreFlags=job_script"}, .accounting = true});
  const std::string job = sh("sbatch --parsable", "#!/bin/sh\n#SBATCH -a 1,5\n").line();
  await_purge(job);
  CHECK(sh("sdirect wait --json " + job).json()["complete"] == true);
}

LAB_TEST("a number that is used again never gives one job the other's record") {
  const PrivateCluster cluster({.lines = {quick_purge, "MessageTimeout=2"}, .accounting = true});
  REQUIRE(submit("-a 0-3 -J old --wrap 'exit 9'") == "own:1");
  CHECK(sh("sdirect wait 1").code == 9);
  auto forgotten = start("sdirect submit -H -J forgotten --wait --json --wrap true 2>err");
  await_text("err", "JobHeldUser");
  REQUIRE(must("squeue -h -n forgotten -o %i") == "5");
  await_purge("1");
  cluster.lose_state();
  REQUIRE(submit("-a 0-1 -J new --wrap true") == "own:1");
  must("for job in 3 4 5; do sdirect submit -J new --wrap true; done | sdirect wait -");
  eventually("the purge", [] { return must("squeue -h -t all").empty(); });

  const Result reused = sh("sdirect wait --json 1");
  CHECK(reused.code == 0);
  CHECK(reused.json()["counts"] == Json({{"COMPLETED", 2}}));
  CHECK(status("3")["name"] == "new");
  CHECK(sh("sdirect history --json --name old").json()["counts"] == Json({{"FAILED", 4}}));
  const Result lost = forgotten.get();
  CHECK(lost.code != 0);
  CHECK(lost.json()["name"] != "new");
}

LAB_TEST("a job that accounting has not heard of yet is not answered for by an older one") {
  const PrivateCluster cluster({.lines = {quick_purge}, .accounting = true});
  REQUIRE(submit("--wait -J old --wrap true") == "own:1");
  await_purge("1");
  cluster.lose_state();
  cluster.stop("slurmdbd");
  REQUIRE(submit("-J new --wrap 'exit 5'") == "own:1");
  await_purge("1");
  cluster.start_accounting();
  CHECK(status("1")["name"] != "old");
  CHECK(sh("sdirect wait 1").code == 5);
}

LAB_TEST("history lists past jobs with what they used") {
  const PrivateCluster cluster(
      {.lines = {"JobAcctGatherType=jobacct_gather/linux", "JobAcctGatherFrequency=1"},
       .accounting = true});
  const std::string held = submit("-H -J 'Held, once' --wrap true");
  must("sdirect cancel " + held);
  submit("-H --wrap true");
  const std::string array = submit("-a 0-2 --wrap 'exit $SLURM_ARRAY_TASK_ID'");
  // It holds 40 MB until it has used two seconds.
  const std::string busy = submit(
      R"(-J busy --wrap 'exec awk "BEGIN { s = \"x\"; while (length(s) < 2^25) s = s s; while (system(\"[ \$(ps -o times= -p \$PPID) -lt 2 ]\") == 0) for (i = 0; i < 2e6; i++); }"')");
  sh(fmt::format("sdirect wait {} {}", array, busy));
  eventually("accounting", [] { return sh("sdirect history --json").lines().size() == 3; });
  CHECK(must("sdirect history --json | jq -r .job | sort | paste -sd' '") ==
        fmt::format("{} {} {}", held, array, busy));
  CHECK(sh("sdirect history --json --name 'Held, once'").json()["elapsed_seconds"].is_null());
  CHECK(sh("sdirect history --json --state failed,timeout --tasks --since 2020-01-31")
            .json()["tasks"]
            .size() == 3);
  CHECK(must("sdirect history --since 2099-01-01T00:00:00Z").empty());
  const Json used = sh("sdirect history --json --since 1h --name busy").json();
  CHECK(used["elapsed_seconds"] >= 2);
  CHECK(used["cpu_seconds"] >= 1);
  CHECK(used["peak_memory_bytes"] > 30'000'000);
  CHECK(used["peak_memory_bytes"] < 300'000'000);
  CHECK_THAT(must("sdirect history"), says("ELAPSED") && says("2 failed, 1 completed"));
  CHECK_THAT(sh("sdirect history -M nowhere").err, says("there is no cluster"));
}
