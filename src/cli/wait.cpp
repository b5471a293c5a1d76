#include "cli/interrupts.hpp"
#include "cli/waiting.hpp"

namespace sdirect::cli {
namespace {

constexpr auto own_options = std::to_array<Option>({
    {"any", 0, "", "print the first job to end, and exit as it did"},
    {"until", 0, "started|finished", "what to wait for; finished if not given"},
    {"tasks", 0, "", "with --json, include each task of an array"},
});
constexpr auto groups = std::to_array<OptionGroup>(
    {{"What to wait for", own_options}, {"How long", waiting_options}, general_group});

int wait(const Command& command, Arguments arguments) {
  reserve_exit_codes();
  const Given given = parse(command, arguments);
  WaitOptions options = wait_options(given);
  options.any = given.has("any");
  options.tasks = given.has("tasks");
  options.until = given.value("until") == "started" ? Until::started : Until::finished;

  const std::vector<JobId> jobs = read_jobs(given.operands);
  if (jobs.empty()) throw UsageError("there is no job to wait for: standard input names none");
  Client client = given.client();
  options.stop = catch_interrupts();
  return wait_and_report(client, jobs, given, options);
}

}  // namespace

constinit const Command wait_command{
    .name = "wait",
    .summary = "wait for jobs, and exit as they did",
    .usage = "[OPTIONS] JOB...",
    .description =
        "Wait for jobs, and exit with the highest of their codes: 124 after a time-out, and 125 if "
        "an outcome cannot be known.",
    .operands = Operands::jobs,
    .groups = groups,
    .examples = "sdirect wait alpha:12 beta:7 --timeout 2h\nsbatch job.sh | sdirect wait -",
    .run = wait};

}  // namespace sdirect::cli
