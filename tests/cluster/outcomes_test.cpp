#include "cluster/common.hpp"

LAB_TEST("an exit code and a signal stay apart") {
  const auto [command, code, exit_code, signal] = GENERATE(table<std::string, int, Json, Json>({
      {"true", 0, 0, nullptr},
      {"exit 1", 1, 1, nullptr},
      {"exit 9", 9, 9, nullptr},
      {"exit 137", 137, 137, nullptr},
      {"exit 253", 253, 253, nullptr},
      {"kill -9 $$", 137, nullptr, 9},
      {"exec env --default-signal sh -c \"kill -HUP \\$\\$\"", 129, nullptr, 1},
  }));
  CAPTURE(command);
  const Result result = sh("sdirect submit --wait --json --wrap " + escaped(command));
  const Json done = result.json();
  CHECK(result.code == code);
  CHECK(done["exit_code"] == exit_code);
  CHECK(done["signal"] == signal);
  CHECK(done["state"] == (code == 0 ? "COMPLETED" : "FAILED"));
  CHECK(done["succeeded"] == (code == 0));
  CHECK(sh("sdirect status " + done["job"].get<std::string>()).code == 0);
}

LAB_TEST("a finished job's status has every field of the contract") {
  const std::string job =
      submit("--wait -J fields -p rome -w n2 -o %x-%4j.out -e err --wrap 'srun false; true'");
  const Json done = status(job);
  const int id = std::stoi(number(job));
  Json expected = Json::parse(R"({
    "cluster": "alpha", "index": null, "error": null, "state": "COMPLETED", "finished": true,
    "succeeded": true, "exit_code": 0, "signal": null, "derived_exit_code": 1, "restarts": 0,
    "nodes": ["n2"], "nodelist": "n2", "failed_node": null, "name": "fields", "user": "labuser",
    "partition": "rome", "reason": null, "source": "controller", "counts": null, "complete": null})");
  expected.update({{"job", job},
                   {"id", id},
                   {"raw_id", id},
                   {"work_dir", folder},
                   {"stdout", folder / fmt::format("fields-{:04}.out", id)},
                   {"stderr", folder / "err"}});
  for (const auto& [name, value] : expected.items()) {
    CAPTURE(name);
    CHECK(done.at(name) == value);
  }
  CHECK(std::filesystem::exists(done["stdout"]));
  for (const auto& [ours, theirs] : {std::pair{"submit_time", "SubmitTime"},
                                     {"start_time", "StartTime"},
                                     {"end_time", "EndTime"}}) {
    CHECK(Json::parse(must("TZ=Asia/Tokyo sdirect status --json " + job))[ours] ==
          field(job, theirs) + "Z");
  }
  CHECK(must("sdirect status --format '{job} {state} {{{nodes}}} {signal}.' " + job) ==
        job + " COMPLETED {n2} .");
}

LAB_TEST("a job that is cancelled while it waits is no success") {
  const std::string job = submit("--hold --wrap true");
  const Json held = status(job);
  CHECK(held["reason"] == "JobHeldUser");
  CHECK(held["start_time"].is_null());

  CHECK(sh("sdirect cancel " + job).code == 0);
  REQUIRE(field(job, "ExitCode") == "0:0");
  const Result result = sh("sdirect wait --json " + job);
  CHECK(result.code == 1);
  const Json done = result.json();
  CHECK(done["state"] == "CANCELLED");
  CHECK(done["succeeded"] == false);
  for (const char* name : {"exit_code", "start_time", "nodes"}) CHECK(done[name].is_null());
  CHECK(sh("sdirect nodes " + job).code == 1);
  CHECK(sh("sdirect cancel " + job).code == 0);
}

LAB_TEST("a running job that is cancelled ends with the signal that it got") {
  const std::string job = submit("--wrap 'touch started; exec sleep 300'");
  eventually("the script", [] { return std::filesystem::exists("started"); });
  must("sdirect cancel " + job);
  const Result result = sh("sdirect wait --json " + job);
  CHECK(result.code == 143);
  CHECK(result.json()["state"] == "CANCELLED");
  CHECK(result.json()["signal"] == 15);
}

LAB_TEST("a heterogeneous job ends when every component has") {
  const std::string job =
      submit(fmt::format("-n1 -p rome : -n1 -p milan --wrap '{}; exit 4'", until_exists("go")));
  await_state(job, "RUNNING");
  const Json running = status(job);
  REQUIRE(running["components"].size() == 2);
  CHECK(running["nodes"].size() == 2);
  CHECK(running["components"][1]["job"] == job + "+1");
  CHECK(status(job + "+1")["partition"] == "milan");
  CHECK(status(running["components"][1]["raw_id"].dump())["job"] == job + "+1");
  CHECK(status(job + "+2")["error"]["kind"] == "not_found");

  write("go", "");
  const Result result = sh("sdirect wait --json " + job);
  CHECK(result.code == 4);
  const Json components = result.json()["components"];
  for (const Json& component : components) CHECK(component["finished"] == true);
}

LAB_TEST("one bad id spoils no other") {
  const std::string job = submit("--hold --wrap true");
  const Result result = sh(fmt::format("sdirect status --json 60000000,{0} nowhere:1 {0}_3", job));
  CHECK(result.code == 1);
  const Words lines = result.lines();
  REQUIRE(lines.size() == 4);
  const Json missing = Json::parse(lines[0]);
  CHECK(missing["error"]["kind"] == "not_found");
  CHECK(missing["state"] == "UNKNOWN");
  CHECK(missing["succeeded"].is_null());
  CHECK(Json::parse(lines[1])["state"] == "PENDING");
  CHECK(Json::parse(lines[2])["error"]["kind"] == "unknown_cluster");
  CHECK(Json::parse(lines[3])["error"]["kind"] == "not_found");

  CHECK(must("sdirect status --active --format {job} 60000000 " + job) == job);
  CHECK(sh("sdirect wait 60000000").code == 125);
  CHECK(sh("sdirect wait nowhere:1").code == 125);
  CHECK(sh("sdirect cancel 60000000 " + job).code == 1);
  CHECK(field(job, "JobState") == "CANCELLED");
}

LAB_TEST("one's own job in a hidden partition is listed") {
  const std::string job = submit("--hold -p unlisted --wrap true");
  REQUIRE_THAT(must("squeue -h --me -o ' %i '"), !says(" " + number(job) + " "));
  CHECK_THAT(must("sdirect status --format ' {job} '"), says(" " + job + " "));
}

LAB_TEST("a job's text cannot drive a terminal or break JSON") {
  const std::string job = submit(R"(--hold --wrap true -J $'a\e[31m"\n\xff\xc2\x9b\xc3\xa9')");
  CHECK(status(job)["name"] == "a\x1b[31m\"\n\ufffd\u009b\u00e9");
  const std::string shown = "a\\x1b[31m\"\\x0a\\xff\\xc2\\x9b\u00e9";
  CHECK(must("sdirect status --format {name} " + job) == shown);
  CHECK_THAT(must("sdirect status " + job), says(shown));
}
