// The library inside someone else's program.

#include <malloc.h>

#include <csignal>

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

LAB_TEST("a bad or missing configuration is an exception, and a good one works afterwards") {
  write("unknown-key.conf", "NoSuchKey=1\n");
  write("empty.conf", "");
  must("(cat /etc/slurm/slurm.conf; echo PluginDir=/absent) >no-plugins.conf");
  for (const auto& [file, cause] : {std::pair{"absent.conf", "No such file"},
                                    {"unknown-key.conf", "NoSuchKey"},
                                    {"empty.conf", "configuration"},
                                    {"no-plugins.conf", "PluginDir"}}) {
    setenv("SLURM_CONF", file, 1);
    CHECK_THROWS_WITH(sdirect::Client(), says(cause));
  }
  unsetenv("SLURM_CONF");
  CHECK(sdirect::Client()
            .submit_and_wait(sdirect::JobRequest::from_command("test -r $SLURM_CONF"))
            .succeeded());
  CHECK(std::getenv("SLURM_CONF") == nullptr);
}

LAB_TEST("threads in a plugin that was opened with RTLD_LOCAL leave their host as it was") {
  const BetaLock beta;
  const Result result = sh(TEST_FOLDER "/host " TEST_FOLDER "/guest.so");
  CHECK(result.out ==
        "buffered before the start\nwrong answers: 0, handlers kept: 1, environment kept: 1, "
        "alarms came: 1\nhost's exit\n");
  CHECK(result.err.empty());
  CHECK(result.code == 0);
}

LAB_TEST("losing slurmdbd in the middle of a look-up is an error, not the end") {
  const PrivateCluster cluster({.accounting = true});
  const std::string sql = "mariadb -h 127.0.0.1 -u slurm --skip-ssl -N -n " + cluster.database();
  auto locking =
      start(fmt::format("{{ echo 'lock tables cluster_table write; select 1;'; {}; }} | {} >locked",
                        until_exists("over"), sql));
  await_text("locked", "1");
  auto command = start("sdirect status --json other:1");
  const sdirect::Client slurm;
  auto library = std::async(std::launch::async,
                            [&] { return slurm.status(sdirect::JobId::parse("other:1")); });
  eventually("both queries", [&] {
    return sh(sql + " -e 'show processlist' | grep -c '" + cluster.database() +
              ".*Waiting for table'")
               .out == "2\n";
  });
  cluster.signal("slurmdbd", SIGKILL);
  write("over", "");
  locking.wait();
  CHECK(command.get().json()["error"]["kind"] == "accounting_down");
  CHECK(library.get().error.value_or(sdirect::JobError{}).kind ==
        sdirect::ErrorKind::accounting_down);
}

LAB_TEST("a libslurm of another release is named") {
  const Result result = sh("LD_PRELOAD=" TEST_FOLDER "/other_release.so sdirect status");
  CHECK(result.code == 1);
  CHECK_THAT(result.err,
             says("built for Slurm " + sdirect::slurm_version()) && says("runs with libslurm 1:"));
}

LAB_TEST("memory is flat over many polls") {
  // To poll for longer, set POLLS.
  const char* setting = std::getenv("POLLS");
  const int polls = setting != nullptr ? std::stoi(setting) : 3000;
  sdirect::Client slurm;
  const sdirect::JobId job =
      slurm.submit(sdirect::JobRequest::from_command("true").set("hold").set("array", "1-9")).id;
  const auto in_use_after = [&](int count) {
    for (int poll = 0; poll < count; ++poll) {
      // A wait that may not last looks once, on the gate's thread.
      const auto status = poll % 10 == 0
                              ? slurm.wait(job, {.deadline = std::chrono::steady_clock::now()})
                              : slurm.status(job);
      if (poll % 10 != 0 && status.state != sdirect::JobState::pending) FAIL(status.explanation());
    }
    return std::pair(mallinfo2().uordblks,
                     std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
  };
  const auto [bytes_before, files_before] = in_use_after(300);
  const auto [bytes_after, files_after] = in_use_after(polls);
  CHECK(bytes_after <= bytes_before + 16'384);
  CHECK(files_after == files_before);
}
