#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/streaming.hpp"
#include "cli/submitting.hpp"
#include "cli/waiting.hpp"

namespace sdirect::cli {
namespace {

constexpr auto own_options =
    std::to_array<Option>({label_option, grace_option, sbatch_env_option, help_all_option});
constexpr auto groups =
    std::to_array<OptionGroup>({{"How long", waiting_options}, {"Other options", own_options}});

void refuse_others(const Command& command, const SbatchCommandLine& line) {
  const std::vector<Section> sections = sections_of(command, Extent::all);
  for (const SbatchOption& option : SbatchCommandLine::options()) {
    const auto offers = [&](const Section& section) {
      return std::ranges::find(section.options, option.name, &Option::name) !=
             section.options.end();
    };
    if (line.has(option.name) && std::ranges::none_of(sections, offers))
      throw UsageError(fmt::format("--{} is for 'sdirect submit'", option.name));
  }
}

bool input_is_waiting() {
  int bytes = 0;
  return isatty(STDIN_FILENO) == 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

int code_of(const LogResult& result) {
  const JobStatus& status = result.status;
  if (result.end != WaitEnd::done) {
    const bool cancelled = status.state == JobState::cancelled;
    say(fmt::format("{}{}", why_it_ended(result.end),
                    cancelled ? fmt::format("; {} is cancelled", status.job.to_string()) : ""));
    end_if_interrupted();
    return exit_code::timed_out;
  }
  const int code = status.shell_code().value_or(exit_code::unknown);
  // A program that exits by itself has said why.
  const bool own_exit =
      status.state == JobState::failed && status.exit_code && status.counts.empty();
  if (status.error && status.error->kind == ErrorKind::blocked) {
    say(fmt::format("{}: {}; it is cancelled", status.job.to_string(), status.error->message));
  } else if (code != 0 && !own_exit) {
    complain(status);
  }
  // Its explanation has named the file already.
  const bool output_lost = status.reason == "OutputFileError" || complain(result.failures);
  end_if_interrupted();
  return output_lost && code == 0 ? exit_code::unknown : code;
}

int run(const Command& command, Arguments arguments) {
  reserve_exit_codes();
  SbatchCommandLine line;
  const Given given = parse(command, arguments, line);
  refuse_others(command, line);
  JobRequest request = as_usage([&] { return line.request_for_program(); });
  request.sbatch_env = sbatch_env_of(given);
  RunOptions options{.label = given.has("label"),
                     .grace = given.duration("grace").value_or(usual_grace),
                     .wait = wait_options(given)};
  const bool quiet = line.has("quiet");
  if (!quiet && !line.has("input") && input_is_waiting())
    say("standard input does not reach the job; give it a file with --input");
  Client client = quiet ? Client() : make_client("");

  // A closed pipe must not end the process before its job is cancelled.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  options.wait.stop = catch_interrupts();
  options.leave = catch_second_interrupt();
  std::optional<QueueLine> queue_line;
  if (!quiet) queue_line.emplace(options.wait);
  const auto sink_for = [&](int descriptor) {
    return [&, descriptor](std::string_view bytes) {
      if (queue_line) queue_line->close();
      pass_on(descriptor, bytes, options.wait.stop);
    };
  };
  options.out = sink_for(STDOUT_FILENO);
  options.err = sink_for(STDERR_FILENO);
  options.on_submitted = [&](const Submission& submission) {
    if (line.has("verbose")) say("submitted " + submission.id.to_string());
  };
  const LogResult result = client.run(std::move(request), options);
  queue_line.reset();
  return code_of(result);
}

}  // namespace

constinit const Command run_command{
    .name = "run",
    .summary = "run a program as a job, as if it ran here",
    .usage = "[OPTIONS] -- PROGRAM [ARGUMENTS...]",
    .description =
        "Run a program as a batch job, pass on its output and errors, and exit as it did. Ctrl-C "
        "or a time-out cancels it. It leaves no files but those of --output and --error. The "
        "program runs once; srun starts it on each task.",
    .operands = Operands::program,
    .groups = groups,
    .examples = "sdirect run -c8 -t30 -- make -j8 check\nsdirect run -N4 -- srun hostname | sort",
    .run = run};

}  // namespace sdirect::cli
