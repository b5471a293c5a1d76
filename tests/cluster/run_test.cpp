// A batch job that feels local.

#include "cluster/common.hpp"
#include "sdirect/sdirect.hpp"

namespace {

bool leaves_no_files() { return must("find . -name '.sdirect*' -o -name 'slurm-*'").empty(); }

std::string state_of(const std::string& name) { return must("squeue -h -t all -o %T -n " + name); }

}  // namespace

LAB_TEST("run gives the program its arguments exactly, by either route") {
  write("site.toml", GENERATE("", "submit = 'sbatch'"));
  const Words words{"",  "two words", "$HOME",       "*",    "'\"\\",     "a\r\nb", "-x",
                    ":", "--",        "#SBATCH -N9", "\xff", "\001\1777", "é"};
  std::string command = R"(SDIRECT_SITE_CONFIG=site.toml sdirect run -- printf '[%s]')";
  for (const std::string& word : words) command += " " + escaped(word);
  const Result result = sh(command);
  CHECK(result.out == fmt::format("[{}]", fmt::join(words, "][")));
  CHECK(result.err.empty());
  CHECK(result.code == 0);
  CHECK(leaves_no_files());
}

LAB_TEST("run streams output and errors apart, and exits as the job did") {
  auto job = start(fmt::format("sdirect run sh -c 'echo out; echo err >&2; {}; exit 7' >out 2>err",
                               until_exists("go")));
  await_text("out", "out");
  await_text("err", "err");
  must("touch go");
  CHECK(job.get().code == 7);
  CHECK(read("out") == "out\n");
  CHECK(read("err") == "err\n");

  const Result killed = sh("sdirect run sh -c 'kill -SEGV $$'");
  CHECK(killed.code == 139);
  CHECK_THAT(killed.err, says("segmentation fault"));
  CHECK(sh("sdirect run no-such-program").code == 127);
  CHECK(must("sdirect run seq 2000000 | cksum") == must("seq 2000000 | cksum"));
  CHECK(must("greet() { echo hello; }; export -f greet; sdirect run bash -c greet") == "hello");
  CHECK(must("sdirect run -a 1-3 --label printenv SLURM_ARRAY_TASK_ID") == "1: 1\n2: 2\n3: 3");
  const BetaLock beta;
  CHECK(must("sdirect run -M beta printenv SLURM_CLUSTER_NAME") == "beta");
  CHECK(leaves_no_files());
}

LAB_TEST("run keeps the files that were asked for, and prints only this job's part of them") {
  const std::string program = " sh -c 'echo out; echo err >&2'";
  for (const char* mode : {"truncate", "truncate", "append"}) {
    const Result result = sh(fmt::format("sdirect run -o kept --open-mode={}{}", mode, program));
    CHECK(result.out == "out\n");
    CHECK(result.err == "err\n");
  }
  CHECK(read("kept") == "out\nout\n");
  CHECK(must("sdirect run -o %j.log -e %j.log" + program) == "out\nerr");
  CHECK(must("cat [0-9]*.log") == "out\nerr");
  CHECK(must("SBATCH_OUTPUT=ambient sdirect run echo hello; ls ambient 2>/dev/null || true") ==
        "hello");
  CHECK(leaves_no_files());
}

LAB_TEST("run works from a folder that it cannot write, or whose name has a pattern") {
  must("mkdir home '100%j'");
  CHECK(must("export HOME=$PWD/home; cd /usr; sdirect run pwd") == "/usr");
  CHECK(must("cd 100%j; sdirect run echo hello") == "hello");
  const Result nowhere = sh("cd /usr; HOME=/usr sdirect run true");
  CHECK(nowhere.code == 125);
  CHECK_THAT(nowhere.err, says("--output"));
  CHECK(leaves_no_files());
}

LAB_TEST("whatever ends run early cancels its job, and leaves no files") {
  const std::string name = folder.filename();
  const std::string run = "sdirect run -J " + name;
  const std::string sleeper = " sh -c 'echo up; sleep 200'";
  SECTION("a signal") {
    auto job = start(fmt::format("{}{} >out & echo $! >pid; wait $!", run, sleeper));
    await_text("out", "up");
    must("kill -TERM $(cat pid)");
    CHECK(job.get().code == 143);
  }
  SECTION("a signal, while nobody reads") {
    auto job = start(fmt::format(
        "mkfifo pipe; exec 3<>pipe; {} sh -c 'seq 999999; echo up >out; sleep 200' >pipe &"
        "echo $! >pid; wait $!",
        run));
    await_text("out", "up");
    must("kill -TERM $(cat pid)");
    CHECK(job.get().code == 143);
  }
  SECTION("a time-out") { CHECK(sh(run + " --timeout 2s" + sleeper).code == 124); }
  SECTION("too long in the queue") { CHECK(sh(run + " -H --max-pending 300ms true").code == 124); }
  SECTION("a closed pipe") {
    const Result result =
        sh(run + " sh -c 'while echo y; do sleep 0.1; done' | head -1; exit ${PIPESTATUS[0]}");
    CHECK(result.code == 141);
    CHECK(result.err.empty());
  }
  SECTION("a full disk") {
    const Result result = sh(run + sleeper + " >/dev/full");
    CHECK(result.code == 125);
    CHECK_THAT(result.err, says("No space left"));
  }
  SECTION("a dependency that fails") {
    const Result result =
        sh(run + " -d afterok:" + submit("-b now+3 -o none --wrap false") + " true");
    CHECK(result.code == 125);
    CHECK_THAT(result.err, says("never start"));
  }
  CHECK(state_of(name) == "CANCELLED");
  CHECK(leaves_no_files());
}

LAB_TEST("run keeps a job's output if it cannot cancel the job") {
  const PrivateCluster cluster({.lines = {"MessageTimeout=2"}});
  auto job = start("sdirect run sh -c 'echo up; sleep 200' >out & echo $! >pid; wait $!");
  await_text("out", "up");
  cluster.stop("slurmctld");
  must("kill -TERM $(cat pid)");
  CHECK_THAT(job.get().err, says("own:1 may run on") &&
                                says("own:1 writes to " + (folder / ".sdirect-").native()));
  CHECK(must("cat .sdirect-*/*.out") == "up");
  cluster.start_controller();
  must("sdirect cancel --wait 1");
}

LAB_TEST("run refuses what it cannot do, and submits nothing then") {
  for (const char* arguments : {"", "--wrap true", "--parsable true", "-p nowhere true"})
    CHECK(sh(fmt::format("sdirect run {}", arguments)).code == 125);
  CHECK_THAT(sh("sdirect run cat <<<text").err, says("--input"));
  CHECK(leaves_no_files());
}

LAB_TEST("the library runs a program too") {
  std::string out;
  std::string err;
  const sdirect::LogResult result = sdirect::Client().run(
      sdirect::JobRequest::from_program({"sh", "-c", "echo $0; echo oh >&2; exit 4", "a b"}),
      {.out = [&](std::string_view text) { out += text; },
       .err = [&](std::string_view text) { err += text; }});
  CHECK(out == "a b\n");
  CHECK(err == "oh\n");
  CHECK(result.status.exit_code == 4);
  CHECK(result.status.name == "sh");
  CHECK(result.failures.empty());
}
