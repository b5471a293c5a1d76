// Finding, merging and following output.

#include <unistd.h>
#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

namespace {

/// It prints the name of the file that Slurm has really given it.
const std::string names_own_file = " --wrap 'readlink /proc/$$/fd/1'";

}  // namespace

LAB_TEST("every pattern leads to the file that the node wrote, also after the purge") {
  const PrivateCluster cluster({.nodes = 2, .accounting = true});
  must("mkdir sub");
  Words jobs{submit(names_own_file), submit("-D sub -o rel" + names_own_file),
             submit("-w n1 : -w n2" + names_own_file)};
  for (const char* pattern :
       {"%A_%a", "%4j-%03a-%12A", "%J.%s.%t.%2n", "%x-%u", "%N", "%b.%2b", "%r.%2r", "%S", "%%j",
        "%z%5q%H%!", "%3%j", "end%", R"(\%j)", R"(a\\b%j)", "sub/../%j"}) {
    const std::string options =
        fmt::format("-w n2 -J 'my name' -o {}", escaped(std::to_string(jobs.size()) + pattern));
    if (std::string_view(pattern).starts_with("sub")) must(fmt::format("mkdir {}sub", jobs.size()));
    jobs.push_back(submit(options + names_own_file));
    if (std::string_view(pattern).find_first_of("abS") != std::string_view::npos)
      jobs.push_back(submit(fmt::format("-a 13 {}t{}", options, names_own_file)));
  }
  must(fmt::format("sdirect wait {}", fmt::join(jobs, " ")));
  const auto check_all = [&] {
    for (const std::string& job : jobs) {
      CAPTURE(job);
      const std::string written = must("sdirect logs --grace 0 " + job);
      CHECK(std::filesystem::canonical(must("sdirect logs --path " + job)) == written);
    }
  };
  check_all();

  cluster.reconfigure("MinJobAge=2");
  eventually("the purge", [] { return must("squeue -h -t all").empty(); });
  if (slurm_since(24, 5)) {
    check_all();
  } else {
    const Result result = sh("sdirect logs " + jobs[0]);
    CHECK(result.code == 1);
    CHECK_THAT(result.err, says("cannot know its output file"));
  }
}

LAB_TEST("an array's outputs come in index order, and a shared file once") {
  const std::string script =
      R"( --wrap 'printf "a$SLURM_ARRAY_TASK_ID\nb"; echo e$SLURM_ARRAY_TASK_ID >&2')";
  write("job.out_4", "left by an earlier job\n");
  const std::string job = submit("-H -a 2,4,9-11 -o job.out_%a -e job.err_%a" + script);
  CHECK(sh("sdirect logs " + job).out.empty());
  must(fmt::format("sdirect cancel {0}_4; sdirect release {0}", job));
  CHECK(sh("sdirect wait " + job).code == 1);
  CHECK(must("sdirect logs " + job) == "a2\nba9\nba10\nba11\nb");
  CHECK(must("sdirect logs --label " + job + "_[9-10]") == "9: a9\n9: b\n10: a10\n10: b");
  CHECK(must("sdirect logs --stderr " + job) == "e2\ne9\ne10\ne11");
  CHECK(must("sdirect logs " + job + "_11") == "a11\nb");
  CHECK(sh("sdirect logs --path --json " + job + "_2").json()["path"] ==
        (folder / "job.out_2").native());

  std::filesystem::remove("job.out_9");
  const Result gap = sh("sdirect logs --grace 0 " + job);
  CHECK(gap.code == 1);
  CHECK(gap.out == "a2\nba10\nba11\nb");
  CHECK_THAT(gap.err, says(job + "_9: there is no " + (folder / "job.out_9").native()));

  const std::string shared =
      submit("-a 0-3%1 -o all --open-mode=append --wrap 'echo $SLURM_ARRAY_TASK_ID'");
  CHECK(must("sdirect logs --follow " + shared) == "0\n1\n2\n3");
  CHECK(must("sdirect logs --label " + shared) == "*: 0\n*: 1\n*: 2\n*: 3");
  CHECK(must("sdirect logs --path " + shared) == (folder / "all").native());
}

LAB_TEST("following starts while the job waits, passes over an old file, and ends with the job") {
  write("out", "left by an earlier job\n");
  const std::string job = submit(
      fmt::format("-H -o out --wrap 'echo one; {}; printf two; exit 3'", until_exists("go")));
  auto follower = start("sdirect logs --follow " + job + " >got 2>said");
  await_text("said", "held");
  must("sdirect release " + job);
  await_text("got", "one");
  must("touch go");
  CHECK(follower.get().code == 0);
  CHECK(read("got") == "one\ntwo");
}

LAB_TEST("following an array keeps the order when later tasks end first") {
  const std::string job =
      submit(fmt::format("-a 0-2 --wrap 'echo start $SLURM_ARRAY_TASK_ID; [ $SLURM_ARRAY_TASK_ID "
                         "!= 0 ] || {}; echo end'",
                         until_exists("go")));
  auto follower = start("sdirect logs --follow --label " + job + " >got");
  await_text("got", "start 0");
  must(fmt::format("sdirect wait {}_[1-2]; touch go", job));
  CHECK(follower.get().code == 0);
  CHECK(read("got") == "0: start 0\n0: end\n1: start 1\n1: end\n2: start 2\n2: end\n");
}

LAB_TEST("following a requeued job gives each attempt's bytes once, even if they are the same") {
  const PrivateCluster cluster({.lines = {"RequeueExit=42"}, .accounting = true});
  const std::string body = R"(echo same; [ -n "$SLURM_RESTART_COUNT" ] || exit 42; echo more)";
  write("truncates.sh", "#!/bin/sh\n" + body + "\n");
  write("appends.sh", "#!/bin/sh\n#SBATCH --open-mode append\n" + body + "\n");
  const Words jobs{submit("truncates.sh"), submit("appends.sh"),
                   must("sbatch --parsable --open-mode=a truncates.sh"),
                   submit("-o %j.%r truncates.sh")};
  std::vector<std::future<Result>> followers;
  for (const std::string& job : jobs)
    followers.push_back(
        start(fmt::format("sdirect logs -f --interval 250ms {} >got{}", job, followers.size())));
  for (std::size_t at = 0; at < jobs.size(); ++at) await_text(fmt::format("got{}", at), "same");
  for (const std::string& job : jobs) {
    eventually("the requeue", [&] {
      return field(job, "Restarts") == "1" && field(job, "JobState") == "PENDING";
    });
  }
  must("scontrol update job=1,2,3,4 StartTime=now+6");
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    CAPTURE(at);
    CHECK(followers[at].get().code == 0);
    CHECK(read(fmt::format("got{}", at)) == "same\nsame\nmore\n");
  }
}

LAB_TEST("a file that appears after its job's end is waited for, within a bound") {
  const std::string job = submit("--wait -o out --wrap 'echo late; mv out hidden'");
  auto reader = start("sdirect logs " + job);
  auto follower = start("sdirect logs --follow " + job);
  const Result impatient = sh("sdirect logs --grace 1s " + job);
  CHECK(impatient.code == 1);
  CHECK_THAT(impatient.err, says("does not share the file system"));
  must("mv hidden out");
  CHECK(reader.get().line() == "late");
  CHECK(follower.get().line() == "late");
  CHECK(status(job)["succeeded"] == true);
}

LAB_TEST("a job without output says why") {
  const auto [options, code, cause] = GENERATE(table<std::string, int, std::string>({
      {"-H", 0, "is held"},
      {"-W -o none", 0, "/dev/null"},
      {"-W -o /usr/nope/out", 1, "could not open"},
      {"-W -o /dev/zero", 1, "no regular file"},
  }));
  const std::string job = sh("sdirect submit --wrap true " + options).lines().at(0);
  const Result result = sh("sdirect logs " + job);
  CHECK(result.code == code);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, says(cause));
}

LAB_TEST("a file that a later job has overwritten is not passed off as the job's") {
  const std::string job = submit("--wait -o out --wrap 'echo mine'");
  CHECK(sh("sdirect logs " + job).err.empty());
  must("touch -d '+5 minutes' out");
  CHECK_THAT(sh("sdirect logs " + job).err, says("may hold another job's output"));
}

LAB_TEST("neither a long line nor many tasks take memory or open files") {
  const std::string big = submit("--wait -o big --wrap 'truncate -s 600M big'");
  sdirect::Client client;
  const auto peak_kib = [] {
    return std::stoul(must(fmt::format("awk '/VmHWM/{{print $2}}' /proc/{}/status", getpid())));
  };
  const auto before = peak_kib();
  std::size_t bytes = 0;
  client.logs(sdirect::JobId::parse(big), [&](std::string_view piece) { bytes += piece.size(); },
              {.label = true});
  CHECK(bytes == (std::size_t{600} << 20U) + big.size() + 3);
  CHECK(peak_kib() < before + 20'000);

  const std::string many = submit("-a 1-40 --wrap 'echo $SLURM_ARRAY_TASK_ID'");
  CHECK(must("ulimit -n 20; sdirect logs --follow " + many) == must("seq 40"));
}

LAB_TEST("following ends at a time-out, when its reader leaves, and for a job that cannot start") {
  const std::string job = submit("--wrap 'echo one; sleep 200'");
  const Result timed_out = sh("sdirect logs -f --timeout 500ms " + job);
  CHECK(timed_out.code == 124);
  CHECK_THAT(timed_out.err, says("left as they are: " + job));
  const Result piped = sh("sdirect logs -f " + job + " | head -1");
  CHECK(piped.out == "one\n");
  CHECK(piped.err.empty());

  const std::string doomed = submit("-d afterok:" + job + " --wrap true");
  must("sdirect cancel " + job);
  const Result blocked = sh("sdirect logs -f " + doomed);
  CHECK(blocked.code == 1);
  CHECK_THAT(blocked.err, says("never start"));
}

LAB_TEST("without accounting, purged tasks are printed or reported, and an outage loses nothing") {
  const PrivateCluster cluster({.lines = {"MinJobAge=2", "MessageTimeout=2"}});
  const std::string job =
      submit(fmt::format("-a 0-2 --wrap 'echo $SLURM_ARRAY_TASK_ID; [ $SLURM_ARRAY_TASK_ID != 2 ] "
                         "|| {{ {}; echo during; }}'",
                         until_exists("go")));
  await_purge(job + "_0");
  await_purge(job + "_1");
  // Only the newest controller has the command line, which says which tasks there were.
  const std::string known = slurm_since(26, 5) ? "0\n1\n2\n" : "2\n";
  const Result now = sh("sdirect logs " + job);
  CHECK(now.out == known);
  CHECK(now.code == (slurm_since(26, 5) ? 0 : 1));

  auto follower = start("sdirect logs -f " + job + " >got 2>said");
  await_text("got", "2");
  cluster.stop("slurmctld");
  await_text("said", "still waiting");
  must("touch go");
  await_text("got", "during");
  cluster.start_controller();
  CHECK(follower.get().code == now.code);
  CHECK(read("got") == known + "during\n");
}
