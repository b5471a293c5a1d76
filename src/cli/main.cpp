#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/interrupts.hpp"
#include "sdirect/version.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace sdirect::cli {
namespace {

bool codes_reserved = false;

int failure(int usual) { return codes_reserved ? exit_code::unknown : usual; }

/// Sets `topic` to the command whose help would be of use.
int dispatch(Arguments words, std::string& topic) {
  if (words.empty()) throw UsageError("no command given");
  const std::string& name = words.front();
  if (name == "--version" || name == "-V") {
    print_version();
  } else if (name == "help" && words.size() > 1) {
    print_help(find_command(words[1]), Extent::common);
  } else if (name == "--help" || name == "-h" || name == "help") {
    print_overview();
  } else {
    const Command& command = find_command(name);
    topic += " " + name;
    // The doctor must outlive a bad configuration.
    if (&command != &doctor_command) trust_configuration();
    try {
      return command.run(command, words.subspan(1));
    } catch (const HelpShown&) {
      return 0;
    }
  }
  return 0;
}

int run(Arguments words) {
  std::string topic = "sdirect";
  try {
    const int code = dispatch(words, topic);
    flush();
    return code;
  } catch (const UsageError& error) {
    say(fmt::format("{}; see '{} --help'", error.what(), topic));
    return failure(exit_code::usage);
  } catch (const ClosedPipe&) {
    end_by(SIGPIPE);
  } catch (const std::exception& error) {
    static_cast<void>(std::fflush(stdout));
    const auto* ours = dynamic_cast<const Error*>(&error);
    say(ours != nullptr ? with_advice({ours->kind(), error.what()}) : error.what());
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
  // An inherited "ignore" would hide how sbatch ended.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  const int code = run(std::vector<std::string>(words + 1, words + count));
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check();
#endif
  std::_Exit(code);
}
