// Times sdirect beside Slurm's own commands and a bare libslurm program, on the lab's clusters.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <memory>

#include "bench/measure.hpp"
#include "model/text.hpp"
#include "sdirect/sdirect.hpp"
#include "slurm/api.hpp"

namespace {

using namespace bench;
using namespace lab;

std::string joined(std::span<const std::string> jobs) {
  return fmt::format("{}", fmt::join(jobs, ","));
}

std::string script_lines(int count) {
  std::string lines;
  for (int line = 0; line < count; ++line) lines += "job.sh\n";
  return lines;
}

Words hold_jobs(int count) {
  return sh("sdirect submit --parsable -H --each -", script_lines(count)).lines();
}

/// Times from the last act of a job that sleeps for 1, 2, 3... seconds to the waiter's return.
Contender from_end(const std::string& name, const std::function<void(const std::string&)>& waiter) {
  return {name, [waiter, seconds = std::make_shared<int>()] {
            waiter(fmt::format("sleep {}; exec date +%s%N >ended", ++*seconds));
            const std::chrono::nanoseconds now =
                std::chrono::system_clock::now().time_since_epoch();
            return static_cast<double>(now.count() - std::stoll(read("ended"))) / 1e6;
          }};
}

void ending() {
  const auto command = [](const Words& start) {
    return [start](const std::string& script) {
      Words words = start;
      words.insert(words.end(), {"--wait", "--wrap", script});
      process("", words).run();
    };
  };
  const auto library = [](const std::string& script) {
    sdirect::Client().submit_and_wait(sdirect::JobRequest::from_command(script));
  };
  compare("From a job's end to the waiter's return", 5,
          {from_end("sdirect submit --wait", command({"sdirect", "submit"})),
           from_end("Client::submit_and_wait", library),
           from_end("sbatch --wait", command({"sbatch"}))});
}

void one_status() {
  const std::string job = hold_jobs(1).front();
  compare("Status of one job, whole process", 300,
          {process("sdirect status", {"sdirect", "status", job}),
           process("sdirect status --json", {"sdirect", "status", "--json", job}),
           process("bare libslurm program", {TEST_FOLDER "/bare", job}),
           process("squeue -j", {"squeue", "-j", job})});

  const std::string remote = submit("-H -M beta job.sh");
  compare("Status of one job on another cluster", 50,
          {process("sdirect status", {"sdirect", "status", remote}),
           process("squeue -M -j", {"squeue", "-M", "beta", "-j", number(remote)})});

  const sdirect::Client client;
  const auto id = sdirect::JobId::parse(job);
  const auto bare = [&] {
    using namespace sdirect::slurm;
    OwnedJobs jobs;
    slurm_load_job(Receive(jobs), job_argument(id.id), SHOW_ALL | SHOW_LOCAL);
  };
  compare("Status of one job, in the library", 1000,
          {call("Client::status", [&] { static_cast<void>(client.status(id)); }),
           call("slurm_load_job", bare)});
}

void submitting() {
  compare("Submitting one script, whole process", 100,
          {process("sdirect submit", {"sdirect", "submit", "-H", "job.sh"}),
           process("sbatch", {"sbatch", "-H", "job.sh"})});

  const std::string lines = script_lines(500);
  const std::vector requests(500, sdirect::JobRequest::from_script("job.sh").set("hold"));
  compare("Submitting 500 scripts", 3,
          {process("sdirect submit --each", {"sdirect", "submit", "-H", "--each", "-"}, lines),
           call("Client::submit_each", [&] { sdirect::Client().submit_each(requests); }),
           process("a loop of sbatch", {"xargs", "-n1", "sbatch", "-H"}, lines),
           process("xargs -P4 sbatch", {"xargs", "-P4", "-n1", "sbatch", "-H"}, lines)});
}

void cancelling() {
  const auto fresh_jobs = [] { write("ids", fmt::format("{}", fmt::join(hold_jobs(1000), "\n"))); };
  compare(
      "Cancelling 1,000 jobs", 3,
      {after(fresh_jobs, process("sdirect cancel", {"xargs", "-a", "ids", "sdirect", "cancel"})),
       after(fresh_jobs, process("scancel", {"xargs", "-a", "ids", "scancel"}))});
}

void long_queue() {
  const Words jobs = hold_jobs(10'000);
  for (const std::size_t count : {5U, 1000U}) {
    const std::string list = joined(std::span(jobs).last(count));
    compare(fmt::format("Status of {} jobs, with 10,000 more queued", count), 9,
            {process("sdirect status", {"sdirect", "status", list}),
             process("squeue -j", {"squeue", "-j", list})});
  }
}

void large_array() {
  const std::string job = number(submit("-H -a 0-99999 job.sh"));
  compare("Status of a waiting array of 100,000 tasks", 5,
          {process("sdirect status --tasks", {"sdirect", "status", "--tasks", job}),
           process("sdirect status", {"sdirect", "status", job}),
           process("squeue -r -j", {"squeue", "-r", "-j", job})});
  must("sdirect cancel " + job);
}

}  // namespace

int main(int count, char** words) try {
  const Words chosen(words + 1, words + count);
  const Workspace workspace;
  write("job.sh", "#!/bin/sh\n#SBATCH --time=5 --output=/dev/null\ntrue\n");
  fmt::print("Slurm {}. Ratios are to the first line of each group.\n", sdirect::slurm_version());
  const std::vector<std::pair<std::string, void (*)()>> groups{
      {"ending", ending},    {"status", one_status}, {"array", large_array},
      {"queue", long_queue}, {"submit", submitting}, {"cancel", cancelling}};
  for (const std::string& name : chosen) {
    if (std::ranges::none_of(groups, [&](const auto& group) { return group.first == name; })) {
      throw std::runtime_error("there is no benchmark " + name);
    }
  }
  for (const auto& [name, run] : groups) {
    if (chosen.empty() || sdirect::contains(chosen, name)) run();
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "benchmarks: %s\n", error.what()));
  return 1;
}
