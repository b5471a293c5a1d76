#include <csignal>
#include <future>

#include "cluster/common.hpp"

LAB_TEST("the controller's push ends a wait that would otherwise sleep for an hour") {
  const BetaLock beta;
  const std::string options =
      GENERATE(as<std::string>(), "", "-M beta", "-N2", "-a 0-2", "-n1 : -n1");
  CAPTURE(options);
  CHECK(sh(fmt::format("sdirect submit --wait --interval 1h --timeout 100 {} --wrap 'exit 7'",
                       options))
            .code == 7);
}

LAB_TEST("a wait with push hears of a cancellation, and passes on what scontrol notify says") {
  auto waiting = start(
      "sdirect submit --wait --interval 1h --timeout 100 --wrap 'touch up; exec sleep 300' >id "
      "2>err");
  eventually("the job", [] { return std::filesystem::exists("up"); });
  const std::string job = must("cat id");
  must("scontrol notify " + number(job) + " lunch is ready");
  await_text("err", "lunch is ready");
  must("scancel " + number(job));
  CHECK(waiting.get().code == 143);
}

LAB_TEST("only a command that will wait opens a port, and none runs a Slurm command") {
  const auto traced = [](const std::string& arguments) {
    must("strace -f -o trace -e trace=execve,listen sdirect " + arguments + " >out");
    CHECK(must("grep -c 'execve(' trace") == "1");
    return sh("grep -q 'listen(' trace").code == 0;
  };
  CHECK(traced("submit --wait --wrap true"));
  write("quiet.toml", "push = false\n");
  setenv("SDIRECT_CONFIG", "quiet.toml", 1);
  CHECK_FALSE(traced("submit --wait --wrap true"));
  unsetenv("SDIRECT_CONFIG");
  CHECK_FALSE(traced("submit -a 0-1 --wrap true"));
  const std::string job = must("cat out");
  for (const char* command : {"wait", "status", "nodes", "cancel"})
    CHECK_FALSE(traced(fmt::format("{} {}", command, job)));
}

LAB_TEST("a wait for several jobs exits with the highest code, in the order asked") {
  const Words jobs{submit("--wrap 'exit 2'"), submit("--wrap 'exit 40'"), submit("--wrap true"),
                   submit("--wrap 'exit 3'"), submit("--wrap true")};
  const Result result = sh(fmt::format("sdirect wait --json {},{} {} {} {}", jobs[4], jobs[3],
                                       jobs[2], jobs[1], jobs[0]));
  CHECK(result.code == 40);
  REQUIRE(result.lines().size() == 5);
  for (std::size_t at = 0; at < 5; ++at)
    CHECK(Json::parse(result.lines()[at])["job"] == jobs[4 - at]);
  CHECK_THAT(result.err, says(jobs[1] + ": failed with exit code 40"));
}

LAB_TEST("a wait for any gives the first job to end") {
  const std::string held = submit("-H --wrap true");
  const std::string quick = submit("--wrap 'exit 4'");
  const Result result = sh(fmt::format("sdirect wait --any {} {}", held, quick));
  CHECK(result.code == 4);
  CHECK(result.out == quick + "\n");
}

LAB_TEST("a time-out leaves the job alone, unless it is told to cancel") {
  const std::string job = submit("-H --wrap true");
  for (const char* limit : {"--timeout 0", "--timeout 300ms", "--max-pending 0.2"}) {
    const Result result = sh(fmt::format("sdirect wait --json {} {}", limit, job));
    CHECK(result.code == 124);
    CHECK(result.json()["state"] == "PENDING");
    CHECK_THAT(result.err, says(job));
  }
  CHECK(field(job, "JobState") == "PENDING");
  CHECK(sh("sdirect wait --timeout 0.2 --cancel-on-exit " + job).code == 124);
  CHECK(field(job, "JobState") == "CANCELLED");
}

LAB_TEST("a signal ends a wait, and names or cancels the job") {
  const auto [name, signal] =
      GENERATE(table<std::string, int>({{"INT", SIGINT}, {"TERM", SIGTERM}, {"HUP", SIGHUP}}));
  const bool cancel = GENERATE(false, true);
  const Result result =
      sh(fmt::format("set -m; env --default-signal sdirect submit -H --wait {} --wrap true >id &\n"
                     "until [ -s id ]; do sleep 0.02; done; kill -{} $!; wait $!",
                     cancel ? "--cancel-on-exit" : "", name));
  const std::string job = must("cat id");
  CHECK(result.code == 128 + signal);
  CHECK_THAT(result.err, says(job));
  CHECK(field(job, "JobState") == (cancel ? "CANCELLED" : "PENDING"));
}

LAB_TEST("a job whose waiter has gone runs as usual") {
  sh(
      fmt::format("sdirect submit --wait --wrap '{}; srun true' >id &\n"
                  "until [ -s id ]; do sleep 0.02; done; kill -KILL $!; wait",
                  until_exists("go")));
  write("go", "");
  CHECK(sh("sdirect wait - <id").code == 0);
}

LAB_TEST("waiting for no job is not a success") {
  const Result result = sh("sdirect submit -p nowhere --wrap true | sdirect wait -");
  CHECK(result.code == 125);
  CHECK_THAT(result.err, says("Invalid partition"));
  CHECK(sh("sdirect submit --wait -p nowhere --wrap true").code == 125);
  CHECK(sh("sdirect wait ''").code == 125);
  CHECK(sh("sdirect wait").code == 125);
}

LAB_TEST("a wait rides out an outage, and says so once") {
  const PrivateCluster cluster({.lines = {"MessageTimeout=2"}});
  const std::string job = submit("-H --wrap 'exit 6'");
  cluster.stop("slurmctld");
  const Json down = status(job);
  CHECK(down["error"]["kind"] == "unreachable");
  CHECK(down["finished"].is_null());
  CHECK(sh("sdirect status --active " + job).code == 1);
  CHECK(sh("sdirect cancel " + job).code == 1);
  CHECK_THAT(sh("sdirect submit --wrap true").err, says("cannot reach") && !says("doubt"));

  auto waiting = start("sdirect wait --interval 0.1 " + job + " 2>err");
  await_text("err", "cannot reach");
  cluster.start_controller();
  must("scontrol release " + number(job));
  CHECK(waiting.get().code == 6);
  CHECK(must("grep -c 'cannot reach' err") == "1");
}

LAB_TEST("a time-out holds while the controller is frozen") {
  // libslurm alone would block for longer than the shell below allows.
  const PrivateCluster cluster({.lines = {"MessageTimeout=100"}});
  const std::string job = submit("-H --wrap true");
  cluster.signal("slurmctld", SIGSTOP);
  const Result result = sh("timeout -s KILL 30 sdirect wait --json --timeout 0.5 " + job);
  CHECK(result.code == 124);
  CHECK(result.json()["state"] == "UNKNOWN");
}
