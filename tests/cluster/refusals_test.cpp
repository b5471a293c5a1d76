#include <csignal>
#include <future>

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

LAB_TEST("a submission whose reply is lost is found, or called in doubt, and never sent again") {
  const std::string route = GENERATE(as<std::string>(), "direct", "sbatch");
  CAPTURE(route);
  const PrivateCluster cluster({.lines = {"MessageTimeout=2"}});
  write("site.toml", fmt::format("submit = '{}'\n", route));
  setenv("SDIRECT_SITE_CONFIG", "site.toml", 1);
  submit("-H -J earlier --wrap true");

  cluster.signal("slurmctld", SIGSTOP);
  auto submitting = std::async(std::launch::async, [] {
    return sh("strace -f -o trace -e trace=connect sdirect submit -H -J lost --wrap true");
  });
  eventually("the search that follows the time-out",
             [] { return sh("[ $(grep -c 'htons(18' trace) -ge 2 ]").code == 0; });
  cluster.signal("slurmctld", SIGCONT);
  const std::string found = submitting.get().line();
  CHECK(number(found) == must("squeue -h -n lost -o %i"));

  cluster.signal("slurmctld", SIGSTOP);
  const Result doubt = sh("sdirect submit -H -J doubt --wrap true");
  cluster.signal("slurmctld", SIGCONT);
  CHECK(doubt.code == 1);
  CHECK(doubt.out.empty());
  CHECK_THAT(doubt.err, says("in doubt") && says("sdirect status -M own"));
  eventually("the job", [] { return !must("squeue -h -n doubt").empty(); });
  const std::string job = sh("squeue -h -n doubt -o %i").line();
  CHECK_THAT(doubt.err, says("ends in " + number(field(job, "AllocNode:Sid"))));
}

LAB_TEST("a limit is named, and the ids before it are all printed") {
  const PrivateCluster cluster({.lines = {"MaxArraySize=10"}, .accounting = true});
  must("sacctmgr -i add account lab; sacctmgr -i add user labuser account=lab MaxSubmitJobs=3");
  cluster.reconfigure("AccountingStorageEnforce=associations,limits");
  CHECK_THAT(sh("sdirect submit -a 0-10 --wrap true").err, says("MaxArraySize is 10"));

  write("job.sh", "#!/bin/sh\n");
  const Result result = sh("sdirect submit -H --each job.sh job.sh job.sh job.sh job.sh");
  CHECK(result.code == 1);
  CHECK(result.out == must("squeue -h -S i -o own:%i") + "\n");
  CHECK(result.lines().size() == 3);
  CHECK_THAT(result.err, says("after 3 submitted") && says("AssocMaxSubmitJobLimit"));
}

LAB_TEST("a job_submit plugin's message reaches the caller") {
  must("mkdir own");
  write("own/job_submit.lua", R"(
function slurm_job_modify(job, record, partitions, uid) return slurm.SUCCESS end
function slurm_job_submit(job, partitions, uid)
  slurm.log_user("a word about %s", job.name)
  if job.name == "bad" then return slurm.ERROR end
  return slurm.SUCCESS
end
)");
  const PrivateCluster cluster({.lines = {"JobSubmitPlugins=lua"}});
  const Result accepted = sh("sdirect submit -J good --wrap true");
  CHECK(accepted.out == "own:1\n");
  CHECK(accepted.err == "sdirect: a word about good\n");
  const Result refused = sh("sdirect submit -J bad --wrap true");
  CHECK(refused.code == 1);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, says("a word about bad") && !says("doubt"));

  sdirect::Client slurm;
  auto request = sdirect::JobRequest::from_command("true");
  CHECK(slurm.submit(request).notes == Words{"a word about wrap"});
  request.name = "bad";
  CHECK_THROWS_WITH(slurm.submit(request), says("a word about bad"));
  CHECK_THROWS_AS(slurm.submit(request), sdirect::Refused);
}

LAB_TEST("a full queue is waited out") {
  const PrivateCluster cluster({.lines = {"MaxJobCount=3", "MinJobAge=2", "MaxArraySize=2"}});
  write("job.sh", "#!/bin/sh\n");
  auto submitting = std::async(std::launch::async, [] {
    return sh("sdirect submit -H --each job.sh job.sh job.sh job.sh 2>err");
  });
  eventually("the refusal", [] { return sh("grep -q 'trying again' err").code == 0; });
  must("scancel --me");
  const Result result = submitting.get();
  CHECK(result.code == 0);
  CHECK(result.lines() == Words{"own:1", "own:2", "own:3", "own:4"});
}

LAB_TEST("many scripts go in order, each with its arguments") {
  write("job.sh", "#!/bin/sh\n#SBATCH -o /dev/null\nprintf '<%s>' \"$@\" >\"out$SLURM_JOB_ID\"\n");
  const Result result = sh("sdirect submit --wait --each -",
                           "job.sh 1\r\n\n# a comment\njob.sh 'a b' '' \"\\\"\"\njob.sh");
  CHECK(result.code == 0);
  const Words jobs = result.lines();
  REQUIRE(jobs.size() == 3);
  CHECK(read("out" + number(jobs[0])) == "<1>");
  CHECK(read("out" + number(jobs[1])) == "<a b><><\">");
  CHECK(read("out" + number(jobs[2])) == "<>");

  const Result stopped = sh("sdirect submit -H --each -", "job.sh\nabsent.sh\njob.sh\n");
  CHECK(stopped.code == 1);
  CHECK(stopped.lines().size() == 1);
  CHECK_THAT(stopped.err, says("line 2") && says("absent.sh"));
  // The first id comes before the second line is written.
  CHECK(must(fmt::format("{{ echo job.sh; until [ -s ids ]; do sleep 0.02; done; echo job.sh; }} | "
                         "sdirect submit -H --each - >ids; wc -l <ids")) == "2");

  std::vector requests(3, sdirect::JobRequest::from_script("job.sh"));
  requests[1].partition = "nowhere";
  const sdirect::Batch batch = sdirect::Client().submit_each(requests);
  CHECK(batch.submitted.size() == 1);
  CHECK(batch.error.value_or(sdirect::JobError{}).kind == sdirect::ErrorKind::refused);
}

LAB_TEST("under a rate limit, a series slows down and says why") {
  // The owner of a private cluster is exempt, so this one belongs to the lab.
  // Releases without the limit must say nothing.
  const bool limited = slurm_since(23, 2);
  // libslurm itself leaks the reply that tells it to slow down.
  setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
  setenv("SLURM_CONF", "/etc/slurm-limited/slurm.conf", 1);
  write("job.sh", "#!/bin/sh\n");
  const Result result = sh("sdirect submit -H --each $(yes job.sh | head -36)");
  CHECK(result.code == 0);
  CHECK(result.lines().size() == 36);
  CHECK(result.err ==
        (limited ? "sdirect: limited limits the rate of requests, so submission is slowed down\n"
                 : ""));
}
