// Work on thousands of jobs.

#include <unistd.h>

#include <span>

#include "bench/groups.hpp"
#include "sdirect/sdirect.hpp"
#include "slurm/query.hpp"

namespace bench {
namespace {

using namespace lab;

const Words& queue() {
  static const Words jobs = [] {
    Words held = hold_jobs(10'000);
    eventually("accounting", [&] { return !must("sacct -nXj " + held.back()).empty(); });
    eventually("its backlog",
               [] { return sh("sdiag | grep -q 'DBD Agent queue size: *0$'").code == 0; });
    return held;
  }();
  return jobs;
}

void watch_for_a_minute(const std::string& name, const Words& words,
                        const std::string& input = "") {
  std::optional<Footprint> footprint;
  const auto requests = requests_during([&] { run(words, input, &footprint); });
  const auto [peak_mib, cpu_ms] = footprint.value_or(Footprint());
  fmt::print("  {:32} {:5.2f}% of a core {:7.1f} MiB  {}\n", name, cpu_ms / 600, peak_mib,
             requests);
}

}  // namespace

void long_queue() {
  for (const std::size_t count : {5U, 1000U}) {
    const std::string list = fmt::format("{}", fmt::join(std::span(queue()).last(count), ","));
    std::vector contenders{
        process("sdirect status --format",
                {"sdirect", "status", "--format={job} {state} {exit_code} {nodelist}", list}),
        process("sdirect status --json", {"sdirect", "status", "--json", list}),
        process("squeue -j", {"squeue", "-O", "jobid,state,exit_code,nodelist", "-j", list}),
        process("sacct -j", {"sacct", "-XP", "-o", "jobid,state,exitcode,nodelist", "-j", list})};
    if (count > 5) contenders.push_back(process("bare program, one listing", {bare, "list", "-"}));
    compare(fmt::format("Status of {} jobs out of 10,000", count), 15, contenders);
  }
  compare(
      "Status of one job out of 10,000, with an answer that is fresh", 200,
      {process("sdirect status --max-age", {"sdirect", "status", "--max-age=1h", queue().back()}),
       process("squeue -j", {"squeue", "-j", queue().back()})});
}

void watching() {
  std::vector<std::uint32_t> ids;
  for (const std::string& job : queue()) ids.push_back(sdirect::JobId::parse(job).id);
  fmt::print("\nThe first minute of watching 10,000 jobs\n");
  watch_for_a_minute("sdirect watch", {"sdirect", "watch", "-M", "alpha", "--timeout=60"});
  watch_for_a_minute("sdirect wait", {"sh", "-c", "sdirect wait --timeout=60 - || [ $? = 124 ]"},
                     fmt::format("{}", fmt::join(ids, " ")));
  watch_for_a_minute("squeue --me, each 10 s",
                     {"sh", "-c", "for i in 1 2 3 4 5 6; do squeue --me; sleep 10; done"});

  const auto listing = [] { sdirect::slurm::load_jobs("alpha", {.owner = getuid()}, {}); };
  std::vector contenders{call("a listing", listing), process("squeue --me", {"squeue", "--me"})};
  if (sdirect::slurm::has_stamps("alpha")) {
    contenders.insert(
        contenders.begin(),
        {call("states of all jobs", [] { sdirect::slurm::load_stamps("alpha", {}, {}); }),
         call("states of named jobs", [&] { sdirect::slurm::load_stamps("alpha", ids, {}); })});
  }
  compare("One quiet round", 15, contenders);
}

void submitting() {
  compare("Submitting one script, whole process", 150,
          {process("sdirect submit", {"sdirect", "submit", "-H", "job.sh"}),
           process("bare program", {bare, "submit", "1"}),
           process("sbatch", {"sbatch", "-H", "job.sh"})});

  const std::string lines = script_lines(1000);
  const std::vector requests(1000, sdirect::JobRequest::from_script("job.sh").set("hold"));
  compare("Submitting 1,000 scripts", 5,
          {process("sdirect submit --each", {"sdirect", "submit", "-H", "--each", "-"}, lines),
           call("Client::submit_each", [&] { sdirect::Client().submit_each(requests); }),
           process("bare program", {bare, "submit", "1000"}),
           process("a loop of sbatch", {"xargs", "-n1", "sbatch", "-H"}, lines),
           process("xargs -P4 sbatch", {"xargs", "-P4", "-n1", "sbatch", "-H"}, lines)});
}

void cancelling() {
  const auto fresh_jobs = [] { write("ids", fmt::format("{}", fmt::join(hold_jobs(1000), "\n"))); };
  compare(
      "Cancelling 1,000 jobs", 5,
      {after(fresh_jobs, process("sdirect cancel", {"xargs", "-a", "ids", "sdirect", "cancel"})),
       after(fresh_jobs, process("scancel", {"xargs", "-a", "ids", "scancel"}))});
}

}  // namespace bench
