#include "cluster/common.hpp"

LAB_TEST("bad usage exits 2 and names the cause") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "no command"},
      {"sbmit", "unknown command 'sbmit'"},
      {"status --jsn", "unknown option '--jsn'"},
      {"status 12x", "'12x' is not a job"},
      {"status --format {stat} 1", "{stat}"},
      {"cancel", "no job"},
      {"cancel ''", "empty argument"},
      {"cancel --signal LOUD 1", "'LOUD' is no signal"},
      {"cancel --timeout 5 1", "needs --wait"},
      {"history --since lately", "'lately' is no duration"},
      {"history --state running", "no way to end"},
      {"history 12", "unexpected argument"},
      {"nodes 1 2", "one job"},
      {"logs --json 1", "needs --path"},
      {"logs --timeout 5 1", "needs --follow"},
      {"logs --grace soon 1", "--grace: 'soon'"},
      {"watch --cancel-on-exit", "needs the jobs"},
      {"completion fish", "bash or zsh"},
      {"submit --partiton=x --wrap true", "the nearest is --partition"},
      {"submit --timeout 5 --wrap true", "needs --wait"},
      {"submit --sbatch-env=never --wrap true", "fill, override or ignore"},
  }));
  const Result result = sh("sdirect " + arguments);
  CAPTURE(arguments);
  CHECK(result.code == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, says(cause) && says("--help'"));
}

LAB_TEST("without a configuration, help works and the rest fails at once") {
  const Words commands =
      sh(R"(SLURM_CONF=/absent sdirect --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\).*/\1/p')")
          .lines();
  REQUIRE(commands.size() == 15);
  for (const std::string& command : commands) {
    const Result help = sh(fmt::format("SLURM_CONF=/absent sdirect {} --help", command));
    CAPTURE(help);
    CHECK_THAT(help.out, says("usage: sdirect " + command) && says("Examples:\n"));
    CHECK(help.lines().size() <= 50);
    CHECK(std::ranges::all_of(help.lines(),
                              [](const std::string& line) { return line.size() <= 80; }));

    // The page has each option of the help. It has no date, so that builds are alike.
    const std::string page = fmt::format(COMMAND_FOLDER "/share/man/man1/sdirect-{}.1", command);
    CHECK(must(fmt::format("mandoc -Tlint -Wwarning {} | grep -v 'missing date' || true", page))
              .empty());
    const std::string text = must("mandoc -Tascii " + page + " | sed 's/.\\x08//g'");
    for (const std::string& option : sh("grep -oE -- '--[a-z-]+'", help.out).lines())
      CHECK_THAT(text, says(option));
  }
  CHECK_THAT(must("sdirect submit --help-all"), says("--gres-flags") && says("Where it runs:"));
  const Result missing = sh("SLURM_CONF=/absent timeout 30 sdirect status 1");
  CHECK(missing.code == 1);
  CHECK_THAT(missing.err, says("'/absent', which SLURM_CONF names"));

  write("broken.conf", "NoSuchKey=1\n");
  const Result broken = sh("SLURM_CONF=broken.conf sdirect wait 1");
  CHECK(broken.code == 125);
  CHECK_THAT(broken.err, says("NoSuchKey"));
}

LAB_TEST("an id that cannot be printed is not lost") {
  const Result result = sh("sdirect submit -H -J unprinted --wrap true >/dev/full");
  CHECK(result.code == 1);
  CHECK_THAT(result.err, says("submitted alpha:" + must("squeue -h -n unprinted -o %i")));
}

LAB_TEST("the command loads neither libstdc++ nor Slurm's private library") {
  CHECK_THAT(
      must("readelf -d " COMMAND_FOLDER "/sdirect"),
      says("libslurm.so") && !says("libstdc++") && !says("libslurmfull") && !says("libsdirect"));
}

LAB_TEST("a job's name drives no terminal and breaks no JSON") {
  const std::string name =
      "a\x1b]0;x\a\n\"\\\xc2\x9b\xe2\x80\xae\xff";  // NOLINT(misc-misleading-bidirectional)
  const std::string job = submit("--wait -o none -J " + escaped(name) + " --wrap true");
  for (const char* command :
       {"status", "status --format {name}", "status --json", "watch", "watch --json"}) {
    const std::string text = must(fmt::format("sdirect {} {}", command, job));
    CAPTURE(text);
    CHECK(std::ranges::all_of(
        text, [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); }));
  }
  CHECK(status(job)["name"] == name.substr(0, name.size() - 1) + "\xef\xbf\xbd");
}

LAB_TEST("a closed pipe is quiet, and a full disk is an error") {
  const std::string job = submit("--wait --wrap 'echo text'");
  must("mkfifo pipe");
  for (const std::string& command :
       {"status " + job, "status --json " + job, "nodes " + job, "logs " + job, "logs -f " + job,
        "watch " + job, std::string("doctor"), std::string("--help")}) {
    CAPTURE(command);
    const Result full = sh("sdirect " + command + " >/dev/full");
    CHECK(full.code == 1);
    CHECK_THAT(full.err, says("No space left"));
    for (const char* handling : {"", "trap '' PIPE;"}) {
      const Result closed =
          sh(fmt::format("exec 3<>pipe 4>pipe 3<&-; {} sdirect {} >&4", handling, command));
      CHECK(closed.code == 141);
      CHECK(closed.err.empty());
    }
  }
}

LAB_TEST("an error says what to do next, once") {
  CHECK(sh("sdirect status 9999998 9999999 2>&1 | grep -c 'sdirect history'").out == "1\n");
  CHECK_THAT(sh("sdirect submit -p nowhere --wrap true").err, says("--dry-run"));
  CHECK_THAT(sh("SLURM_CONF=/absent sdirect status").err, says("sdirect doctor"));
}
