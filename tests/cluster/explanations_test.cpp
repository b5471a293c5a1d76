// Why a job waits, and why it ended.

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

namespace {

void await_explanation(const std::string& job, const std::string& words) {
  std::string text;
  try {
    eventually(job + ": " + words, [&] {
      text = must("sdirect status --format {explanation} " + job);
      return text.find(words) != std::string::npos;
    });
  } catch (const std::runtime_error&) {
    CAPTURE(status(job)["reason"]);
    FAIL(text << "\ndoes not say\n" << words);
  }
  SUCCEED();
}

const std::string sleeper = " --wrap 'sleep 300'";

}  // namespace

LAB_TEST("a limit that keeps a job waiting is given with both numbers") {
  const PrivateCluster cluster({.nodes = 2,
                                .lines = {"PartitionName=short Nodes=ALL MaxTime=30 MaxNodes=1",
                                          "AccountingStorageTRES=gres/gpu"},
                                .accounting = true});
  must(R"(add() { sacctmgr -i add "$@"; }
    add qos wall MaxWall=10; add qos cpus MaxTRESPerJob=cpu=4; add qos memory MaxTRESPerNode=mem=1G
    add qos gpus MaxTRESPerUser=gres/gpu=1; add qos one MaxJobsPerUser=1; add qos pool GrpTRES=cpu=6
    add qos big MinTRESPerJob=cpu=8; add qos budget GrpTRESMins=cpu=100; add qos door MaxTRESPerJob=node=1
    add account lab; add account dept GrpTRES=cpu=4; add account team parent=dept; add account solo
    add user labuser account=lab,team,solo DefaultAccount=lab qos=normal,wall,cpus,memory,gpus,one,pool,big,budget
    sacctmgr -i modify user labuser where account=solo set MaxJobs=1
    echo 'PartitionName=gated Nodes=ALL QOS=door' >>$SLURM_CONF)");
  cluster.reconfigure("AccountingStorageEnforce=limits,qos,safe");
  for (const char* options : {"-q gpus -G1", "-q one", "-q pool -c4", "-A team -c4", "-A solo"})
    await_state(submit(options + sleeper), "RUNNING");

  std::vector<std::pair<std::string, std::string>> cases{
      {"-p short -t 90", "it asks for 1h30m, and partition short allows 30m for a job"},
      {"-p short -N2", "it asks for 2 nodes, and partition short allows 1 node for a job"},
      {"-q wall -t 11", "it asks for 11m, and QOS wall allows 10m for a job"},
      {"-q cpus -c6", "it asks for 6 CPUs, and QOS cpus allows 4 CPUs for a job"},
      {"-q memory --mem=1536",
       "it asks for 1536M of memory, and QOS memory allows 1G of memory on a node"},
      {"-q gpus -G1",
       "1 gres/gpu on top of 1 gres/gpu in use, and QOS gpus allows 1 gres/gpu for a user"},
      {"-q one", "QOS one allows 1 running job for a user, and 1 is running"},
      {"-q pool -c4",
       "it asks for 4 CPUs on top of 4 CPUs in use, and QOS pool allows 6 CPUs in all"},
      {"-q big -c2", "it asks for 2 CPUs, and QOS big needs at least 8 CPUs for a job"},
      {"-q budget -c2 -t60",
       "it asks for 120 cpu-minutes, and QOS budget allows 100 cpu-minutes in all"},
      {"-p gated -N2", "it asks for 2 nodes, and QOS door allows 1 node for a job"},
      {"-A team -c2",
       "it asks for 2 CPUs on top of 4 CPUs in use, and account dept allows 4 CPUs in all"},
      {"-A solo", "labuser's share of account solo allows 1 running job in all, and 1 is running"},
      {"-q cpus -c6 -a 1-5", "5 pending; the next is kept back: it asks for 6 CPUs"}};
  for (auto& [job, words] : cases) job = submit(job.append(sleeper));
  for (const auto& [job, words] : cases) await_explanation(job, words);

  CHECK_THAT(sh("sdirect wait --timeout 1 " + cases[0].first).err, says("allows 30m"));
  CHECK(requests_during([] { must("sdirect status"); }) ==
        std::map<std::string, int>{{"REQUEST_JOB_USER_INFO", 1},
                                   {"REQUEST_PARTITION_INFO", 1},
                                   {"REQUEST_ASSOC_MGR_INFO", 2}});
  CHECK(requests_during([] { must("sdirect status --format {state}"); }).size() == 1);
  must("scancel --me");
}

LAB_TEST("a waiting job says what it waits for, and when it should start") {
  const PrivateCluster cluster({.lines = {"PartitionName=closed Nodes=ALL State=DOWN"}});
  const std::string first = submit("--exclusive -t 60" + sleeper);
  await_explanation(first, "is running");
  const std::string second = submit("--exclusive -t 60" + sleeper);
  await_explanation(second, "waits for resources that are in use; expected to start at 20");
  CHECK(status(second)["expected_start"] ==
        must("date -u +%FT%TZ -d " + field(second, "StartTime")));
  CHECK(status(second)["start_time"] == nullptr);
  must("sdirect hold " + second);
  CHECK(status(second)["explanation"] == "is held until it is released");
  await_explanation(submit("-d afterok:" + first + sleeper), "waits for other jobs (afterok:1)");
  await_explanation(submit("-p closed" + sleeper), "its partition, which is down");
  const std::string later = submit("-b 2099-01-31T12:00" + sleeper);
  await_explanation(later, "begin time");
  CHECK(must("TZ=JST-9 sdirect status --format {explanation} " + later) ==
        "waits for its begin time; expected to start at 2099-01-31 21:00 JST");
  must("scancel --me");
}

LAB_TEST("an ended job says how, and who or what ended it") {
  const PrivateCluster cluster({.nodes = 2, .accounting = true});
  const std::string cancelled = submit("-w n1" + sleeper);
  const std::string slow = submit("-w n1 -t 5" + sleeper);
  const std::string stranded = submit("-w n2 --no-requeue" + sleeper);
  for (const std::string& job : {cancelled, slow, stranded}) await_state(job, "RUNNING");
  must(fmt::format(
      "scancel {}; scontrol update job={} TimeLimit=1; scontrol update job={} EndTime=now+2\n"
      "scontrol update node=n2 state=down reason=test",
      number(cancelled), number(slow), number(slow)));
  await_explanation(cancelled, "was cancelled by labuser");
  await_explanation(stranded, slurm_since(23, 2) ? "lost its node n2" : "lost a node");
  await_explanation(submit("--wrap 'kill -SEGV $$'"),
                    "was killed by signal 11 (segmentation fault)");
  await_explanation(submit(R"(--wrap 'srun sh -c "exit 4"; true')"),
                    "completed, but one of its steps failed with code 4");
  await_explanation(submit("-a 0-3 --wrap 'exit $((SLURM_ARRAY_TASK_ID / 2 * 5))'"),
                    "2 failed, 2 completed; task 2 failed with exit code 5");
  await_explanation(slow, "reached its time limit of ");
}

LAB_TEST("the failed tasks are a list for --array, or nothing") {
  write("job.sh",
        "#!/bin/sh\necho $SLURM_ARRAY_TASK_ID >>ran\n[ -e fixed -o $((SLURM_ARRAY_TASK_ID % 3)) = "
        "0 ]\n");
  const std::string job = submit("-a 0-5 job.sh");
  CHECK(sh("sdirect wait " + job).code == 1);
  CHECK(must("sdirect status --failed --indices " + job) == "1-2,4-5");
  const sdirect::JobStatus seen =
      sdirect::Client().status(sdirect::JobId::parse(job), {.tasks = true});
  CHECK(seen.failed_tasks().to_string() == "1-2,4-5");
  CHECK(must("sdirect status --failed --tasks --format {index} " + job) == "1\n2\n4\n5");
  CHECK(must("sdirect status --failed --tasks " + job + " | grep -c FAILED") == "4");

  const std::string again =
      must(fmt::format("rm ran; touch fixed; again=$(sdirect status {} --failed --indices) && "
                       "sdirect submit -W -a $again job.sh",
                       job));
  CHECK(must("sort ran") == "1\n2\n4\n5");
  const Result none = sh("sdirect status --failed --indices " + again);
  CHECK(none.code == 1);
  CHECK(none.out.empty());
  CHECK_THAT(sh("sdirect status --indices " + submit("-H job.sh")).err, says("is no array"));
}
