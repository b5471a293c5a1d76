// What a person at a terminal sees.

#include "support/terminal.hpp"

#include "cluster/common.hpp"

namespace {

std::size_t count_in(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

Words lines_in(const std::string& text) { return Result{0, text, ""}.lines(); }

}  // namespace

LAB_TEST("the table of jobs fits the terminal, and has colour only there") {
  const std::string plain = submit("-H -J " + std::string(150, 'x') + " --wrap true");
  const std::string wide = submit("-H -J 評価評価評価評価評価評価 -a 1-500 --wrap true");
  const std::string command = fmt::format("sdirect status {} {}", plain, wide);
  for (const int columns : {40, 80, 200}) {
    const Terminal terminal(columns);
    terminal.enter(command);
    const std::string screen = terminal.await("exit 0");
    CAPTURE(screen);
    // A line that the terminal had to break would start with something else.
    for (const std::string& line : lines_in(screen))
      CHECK_THAT(line, Catch::Matchers::Matches("(JOB |alpha:|  |exit 0|>).*"));
    CHECK(count_in(screen, "PENDING") == 2);
    if (columns > 40) CHECK_THAT(screen, says("500 pending"));
    CHECK((count_in(screen, "PARTITION") == 1) == (columns == 200));
    CHECK_THAT(terminal.screen(true), says("\x1b[33mPENDING"));
    terminal.enter("NO_COLOR=1 " + command);
    terminal.await("exit 0");
    CHECK_THAT(terminal.screen(true), !says("\x1b[33m"));
  }
  CHECK_THAT(must(command), !says("\x1b") && says(std::string(150, 'x')));
}

LAB_TEST("watch redraws one table in place, follows a resize, and leaves it behind") {
  const PrivateCluster cluster({});
  const Terminal terminal(100, 12);
  terminal.enter("sdirect watch");
  terminal.await("no jobs so far");
  submit(fmt::format("-J sweep -a 0-2 --wrap '{}; exit $SLURM_ARRAY_TASK_ID'", until_exists("go")));
  CHECK_THAT(terminal.await("0 done, 0 failed, 3 running, 0 pending"),
             says("own:1  RUNNING  sweep"));
  must("touch go");
  terminal.await("1 done, 2 failed, 0 running");
  must("for job in $(seq 20); do sdirect submit -H --wrap true; done");
  CHECK_THAT(terminal.await("20 pending"), says("and 13 more") && says("own:1   FAILED"));
  terminal.resize(60, 20);
  CHECK(count_in(terminal.await("and 5 more"), "JOB ") == 1);
  terminal.press("C-c");
  const std::string left = terminal.await("exit 130");
  CHECK(count_in(left, "20 pending") == 1);
  CHECK(count_in(left, "own:4 ") == 1);
}

LAB_TEST("a wait shows a bar that is gone at its end, and notices stay readable") {
  const Terminal terminal;
  const std::string job = submit(
      fmt::format("-a 0-3 --wrap 'case $SLURM_ARRAY_TASK_ID in 0) ;; 1) exit 1;; *) {}; esac'",
                  until_exists("go")));
  const std::string held = submit("-H --wrap true");
  terminal.enter(fmt::format("sdirect wait {} {}", job, held));
  const Words lines = lines_in(terminal.await("1 done, 1 failed, 2 running, 1 pending"));
  REQUIRE(lines.size() == 2);
  CHECK_THAT(lines[0], says("is held"));
  CHECK_THAT(lines[1], Catch::Matchers::Matches(R"(\[#+x+=+\.+\] .*)"));
  must("touch go; sdirect release " + held);
  CHECK_THAT(terminal.await("exit 1"), !says("running,"));
}

LAB_TEST("submit --each counts below the ids that it prints") {
  const Terminal terminal;
  write("job.sh", "#!/bin/sh\n" + until_exists("end") + "\n");
  terminal.enter(fmt::format("(echo job.sh; {}; echo job.sh) | sdirect submit --wait --each -",
                             until_exists("go")));
  terminal.await("1 submitted");
  must("touch go");
  terminal.await("2 running");
  must("touch end");
  CHECK_THAT(terminal.await("exit 0"),
             Catch::Matchers::Matches("alpha:\\d+\nalpha:\\d+\nexit 0\n?>?"));
}

LAB_TEST("run says why it waits until the output starts, and Ctrl-C cancels it") {
  const Terminal terminal;
  const std::string name = folder.filename();
  terminal.enter("sdirect run -H -J " + name + " sh -c 'echo first; sleep 200'");
  terminal.await("is held until it is released");
  const std::string job = must("squeue -h -o %i -n " + name);
  must("sdirect release " + job);
  CHECK(terminal.await("first") == "first");
  terminal.press("C-c");
  CHECK_THAT(terminal.await("exit 130"), says("is cancelled"));
  CHECK(field(job, "JobState") == "CANCELLED");
  CHECK(must("find . -name '.sdirect*'").empty());
}

LAB_TEST("bash and zsh complete commands, options, their values and jobs") {
  const PrivateCluster cluster({});
  submit("-H --wrap true");
  write("train.sh", "");
  const bool zsh = GENERATE(false, true);
  const Terminal terminal(120, 24, zsh ? "zsh -f" : "bash --norc");
  terminal.type(zsh ? "fpath=(" COMMAND_FOLDER
                      "/share/zsh/site-functions $fpath); autoload compinit; compinit -uD"
                    : "source " COMMAND_FOLDER "/share/bash-completion/completions/sdirect");
  terminal.press("Enter");
  for (const auto& [typed, completed] :
       std::map<std::string, std::string>{{"doc", "doctor"},
                                          {"logs --fo", "logs --follow"},
                                          {"submit --mem-per-c", "submit --mem-per-cpu"},
                                          {"submit -N2 tra", "submit -N2 train.sh"},
                                          {"run -o tra", "run -o train.sh"},
                                          {"run -- whoam", "run -- whoami"},
                                          {"wait --until st", "wait --until started"},
                                          {"wait --until=fi", "wait --until=finished"},
                                          {"cancel ow", "cancel own:1"},
                                          {"hold own:", "hold own:1"}}) {
    terminal.press("C-u");
    terminal.type("sdirect " + typed);
    terminal.press("Tab");
    CHECK_THAT(terminal.await("> sdirect " + completed), !says("error") && !says("invalid"));
  }
}

LAB_TEST("Ctrl-Z leaves the shell a clean screen, and fg brings the table back") {
  const Terminal terminal;
  terminal.type("sdirect watch " + submit("-H --wrap true"));
  terminal.press("Enter");
  terminal.await("1 pending");
  terminal.press("C-z");
  CHECK_THAT(terminal.await("Stopped"), !says("pending") && !says("is held"));
  terminal.type("fg");
  terminal.press("Enter");
  CHECK(count_in(terminal.await("1 pending"), "is held") == 1);
}
