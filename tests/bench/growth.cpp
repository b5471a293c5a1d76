// Every command at two sizes, to show any whose time grows faster than its work.

#include <array>
#include "bench/groups.hpp"
#include "support/private_cluster.hpp"

namespace bench {
namespace {

using namespace lab;

/// Shell commands, in an order in which each has something to do. `ids` has plain jobs and `tasks`
/// has tasks of $a, an array with gaps. Everything is held.
constexpr auto steps = std::to_array<const char*>({
    "sdirect status",
    "sdirect status --json - <ids",
    "sdirect status --max-age 0 - <ids",
    "sdirect status --json - <tasks",
    "sdirect status --tasks --json $a",
    "sdirect status --active --indices $a",
    "sdirect logs --path $a",
    "sdirect logs $a",
    "sdirect submit --dry-run long.sh",
    "sdirect hold - <ids",
    "sdirect hold - <tasks",
    "sdirect status --tasks $a",
    "sdirect cancel - <tasks",
    "sdirect cancel --wait - <ids",
    "sdirect wait --json - <ids || [ $? = 1 ]",
    "sdirect wait - <tasks || [ $? = 1 ]",
    "sdirect watch - <ids",
    "sdirect cancel - <ids",
    "sdirect history --tasks",
    "sdirect requeue - <ids",
});

std::vector<double> times_at(std::size_t size) {
  const PrivateCluster cluster({.name = fmt::format("size{}", size), .accounting = true});
  write("ids", fmt::format("{}", fmt::join(hold_jobs(size), "\n")));
  const std::string array = submit(fmt::format("-H -a 0-{}:3 -o %a.out job.sh", size * 15));
  must(fmt::format(
      "seq -f '{}_%.0f' 0 15 {} >tasks; {{ cat job.sh; seq -f 'echo %.0f' {}; }} >long.sh", array,
      size * 15, size * 30));
  std::vector<double> times;
  for (const char* step : steps) {
    eventually("accounting",
               [] { return sh("sdiag | grep -q 'DBD Agent queue size: *0$'").code == 0; });
    times.push_back(process("", {"bash", "-c", fmt::format("a={}; {}", array, step)}).run(nullptr));
  }
  return times;
}

}  // namespace

void growth() {
  const std::vector<double> small = times_at(600);
  const std::vector<double> large = times_at(6000);
  fmt::print("\nOne run each with 600 and with 6,000 jobs, and five times as many tasks\n");
  for (std::size_t at = 0; at < steps.size(); ++at)
    fmt::print("  {:44} {:8.1f} ms {:9.1f} ms {:6.1f}x\n", steps.at(at), small[at], large[at],
               large[at] / small[at]);
}

}  // namespace bench
