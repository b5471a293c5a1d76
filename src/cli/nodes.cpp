#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"

namespace sdirect::cli {

int nodes(Arguments arguments) {
  Parser parser("nodes", "List every host of a job's allocation: the whole list, or exit 1.",
                "  sdirect nodes alpha:12\n  sdirect nodes self");
  parser.parse(arguments);
  const std::vector<JobId> jobs = read_jobs(parser.jobs);
  if (jobs.size() != 1) throw UsageError("nodes takes one job");

  const std::vector<std::string> hosts = make_client(parser.clusters).nodes(jobs.front());
  if (parser.json) {
    print(nodes_to_json(hosts));
  } else {
    for (const std::string& host : hosts) print(host);
  }
  return 0;
}

}  // namespace sdirect::cli
