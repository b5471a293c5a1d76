#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"

namespace sdirect::cli {
namespace {

constexpr std::array groups{general_group};

int nodes(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  const JobId job = read_one_job(given.operands);
  const std::vector<std::string> hosts = given.client().nodes(job);
  if (given.has("json")) {
    print(nodes_to_json(hosts));
  } else {
    print(fmt::format("{}", fmt::join(hosts, "\n")));
  }
  return 0;
}

}  // namespace

constinit const Command nodes_command{
    .name = "nodes",
    .summary = "list every host of a job",
    .usage = "[OPTIONS] JOB",
    .description = "List every host of a job's allocation: the whole list, or exit 1.",
    .operands = Operands::one_job,
    .groups = groups,
    .examples = "sdirect nodes alpha:12\nsdirect nodes self",
    .run = nodes};

}  // namespace sdirect::cli
