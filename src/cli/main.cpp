#include <fmt/format.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "sdirect/version.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace sdirect::cli {
namespace {

struct Command {
  std::string_view name;
  std::string_view summary;
  int (*run)(Arguments);
};

constexpr auto commands = std::to_array<Command>({
    {"submit", "submit a script with sbatch's options, and print CLUSTER:ID", submit},
    {"status", "show jobs; with none named, your own", status},
    {"wait", "wait for jobs, and exit as they did", wait},
    {"nodes", "list every host of a job", nodes},
    {"cancel", "cancel or signal jobs", cancel},
    {"hold", "keep jobs from starting", hold},
    {"release", "let held jobs start", release},
    {"requeue", "run jobs, or an array's failed tasks, again", requeue},
    {"history", "list past jobs, with what they used", history},
});

bool codes_reserved = false;

int failure(int usual) { return codes_reserved ? exit_code::unknown : usual; }

void print_help() {
  print("usage: sdirect COMMAND [ARGUMENTS...]\n");
  for (const Command& command : commands)
    print(fmt::format("  {:9}{}", command.name, command.summary));
  print("\nA job is 12, alpha:12, alpha:12_7, alpha:12_[1-9] or alpha:12+1.");
  print("See 'sdirect COMMAND --help' for more.");
}

int dispatch(Arguments words) {
  if (words.empty()) throw UsageError("no command given; see 'sdirect --help'");
  const std::string& name = words.front();
  if (name == "--version" || name == "-V") {
    print_version();
    return 0;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_help();
    return 0;
  }
  for (const Command& command : commands) {
    if (command.name != name) continue;
    try {
      return command.run(words.subspan(1));
    } catch (const HelpShown&) {
      return 0;
    }
  }
  throw UsageError(fmt::format("unknown command '{}'; see 'sdirect --help'", name));
}

int run(Arguments words) {
  try {
    const int code = dispatch(words);
    flush();
    return code;
  } catch (const UsageError& error) {
    say(error.what());
    return failure(exit_code::usage);
  } catch (const std::exception& error) {
    static_cast<void>(std::fflush(stdout));
    say(error.what());
    return failure(exit_code::error);
  }
}

}  // namespace

void reserve_exit_codes() { codes_reserved = true; }

void print_version() { print(fmt::format("sdirect {} (Slurm {})", version(), slurm_version())); }

}  // namespace sdirect::cli

int main(int count, char** words) {
  using namespace sdirect::cli;
  // Only libslurm calls exit(), on a fatal error. Its code, 1, must not pass for a job's.
  static_cast<void>(std::atexit([] { std::_Exit(failure(exit_code::error)); }));
  sdirect::trust_configuration();
  // An inherited "ignore" would hide how sbatch ended.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  const int code = run(std::vector<std::string>(words + 1, words + count));
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check();
#endif
  std::_Exit(code);
}
