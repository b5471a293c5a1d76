// Changes as they happen.

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

LAB_TEST("watch gives a line for each change of the jobs named, and ends with them") {
  const std::string job = submit(fmt::format("-H --wrap '{}; exit 3'", until_exists("go")));
  auto text = start("sdirect watch " + job + " >lines");
  auto json = start("sdirect watch --json " + job + " >objects");
  for (const char* file : {"lines", "objects"}) await_text(file, "is held");
  must("sdirect release " + job);
  for (const char* file : {"lines", "objects"}) await_text(file, "RUNNING");
  must("touch go");
  CHECK(text.get().code == 0);
  CHECK(json.get().code == 0);
  CHECK(must("cut -d' ' -f3 lines | uniq | paste -sd' '") == "PENDING RUNNING FAILED");
  CHECK(must("cut -d' ' -f2- lines | uniq -d").empty());
  CHECK(Json::parse(must("tail -1 objects")) == status(job));

  CHECK(sh("sdirect watch 9999999 --timeout 20").code == 1);
  CHECK(sh("sdirect watch --timeout 300ms " + submit("-H --wrap true")).code == 124);
}

LAB_TEST("watch finds new jobs on every cluster, and ones that are requeued after their end") {
  const PrivateCluster near({.name = "near", .lines = {"MessageTimeout=2"}, .accounting = true});
  const PrivateCluster far({.name = "far", .accounting_of = &near});
  near.make_local();
  submit("-H --wrap true");
  auto all = start("sdirect watch --interval 1s >all 2>said & echo $! >pid; wait $!");
  await_text("all", "near:1 PENDING");
  submit("--wrap 'exit 2'");
  submit("-M far -a 1-3 --wrap true");
  await_text("all", "near:2 FAILED failed with exit code 2");
  await_text("all", "far:1 COMPLETED 3 completed");

  near.stop("slurmctld");
  await_text("said", "still waiting");
  near.start_controller();
  must("sdirect requeue near:2; sdirect cancel near:1");
  await_text("all", "near:2 PENDING was requeued");
  await_text("all", "near:1 CANCELLED");
  must("kill $(cat pid)");
  CHECK(all.get().code == 143);
  CHECK(must("grep -c 'far:1 COMPLETED' all") == "1");
  CHECK(must("sdirect watch -M far --timeout 1s | cut -d' ' -f2") == "far:1");
  CHECK(sh("sdirect watch -M nowhere").code == 1);
}

LAB_TEST("watch counts the tasks that were purged before it started") {
  const PrivateCluster cluster({.lines = {"MinJobAge=2"}, .accounting = true});
  const std::string job = submit(
      fmt::format("-H -a 0-3 --wrap '[ $SLURM_ARRAY_TASK_ID = 0 ] || {}'", until_exists("go")));
  must(fmt::format("sdirect cancel {0}_1; sdirect release {0}", job));
  await_state(job + "_3", "RUNNING");
  await_purge(job + "_0");
  eventually("accounting", [&] { return status(job)["complete"] == true; });
  CHECK(must("sdirect watch --timeout 1s | cut -d' ' -f4- | cut -d';' -f1") ==
        "1 cancelled, 1 completed, 2 running");
  must("touch go");
}

LAB_TEST("the library gives the same changes to a callback") {
  const PrivateCluster cluster({});
  sdirect::Client client;
  const sdirect::JobId first =
      client.submit(sdirect::JobRequest::from_command("true").set("hold")).id;
  std::map<std::size_t, sdirect::JobStatus> last;
  std::stop_source stop;
  sdirect::WaitOptions options{.stop = stop.get_token()};
  options.on_change = [&](std::span<const sdirect::JobChange> changes) {
    if (last.empty()) client.submit(sdirect::JobRequest::from_command("exit 6"));
    for (const auto& [position, status] : changes) last[position] = status;
    if (last.contains(1) && last[1].finished) stop.request_stop();
  };
  CHECK(client.watch_own_jobs(options) == sdirect::WaitEnd::stopped);
  CHECK(last.at(0).job == first);
  CHECK(last.at(1).exit_code == 6);
  CHECK(last.at(1).nodes == Words{"n1"});
}
