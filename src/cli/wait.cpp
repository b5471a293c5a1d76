#include "cli/interrupts.hpp"
#include "cli/parser.hpp"
#include "cli/waiting.hpp"

namespace sdirect::cli {

int wait(Arguments arguments) {
  reserve_exit_codes();
  Parser parser("wait", "Wait for jobs, and exit with the highest of their codes.",
                "  sdirect wait alpha:12 beta:7 --timeout 2h\n  sbatch job.sh | sdirect wait -");
  WaitFlags flags;
  bool any = false;
  bool tasks = false;
  std::optional<std::string> until;
  parser.flag("--any", any, "print the first job to end, and exit as it did");
  parser.option("--until", "EVENT", until, "started, or finished (the default)");
  parser.flag("--tasks", tasks, "with --json, include each task of an array");
  flags.add_to(parser);
  parser.parse(arguments);
  if (until && until != "started" && until != "finished") {
    throw UsageError("--until takes started or finished");
  }
  flags.json = parser.json;
  WaitOptions options = flags.options();
  options.any = any;
  options.tasks = tasks;
  options.until = until == "started" ? Until::started : Until::finished;

  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  if (jobs.empty()) throw UsageError("there is no job to wait for: standard input names none");
  Client client = make_client(parser.clusters);
  options.stop = catch_interrupts();
  return wait_and_report(client, jobs, flags, options);
}

}  // namespace sdirect::cli
