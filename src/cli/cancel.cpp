#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"

namespace sdirect::cli {

int cancel(Arguments arguments) {
  Parser parser("cancel", "Cancel jobs. One that has already ended is no error.",
                "  sdirect cancel alpha:12 beta:7\n  sdirect cancel 'alpha:12_[5-9]'");
  parser.parse(arguments);
  const std::vector<JobId> jobs = read_jobs(parser.jobs);

  int code = 0;
  for (const CancelResult& result : make_client(parser.clusters).cancel(jobs)) {
    if (parser.json) print(to_json(result));
    if (!result.error) continue;
    complain(result.job, result.error->message);
    code = exit_code::error;
  }
  return code;
}

}  // namespace sdirect::cli
