// How soon one answer comes.

#include <memory>

#include "bench/groups.hpp"
#include "sdirect/sdirect.hpp"
#include "slurm/api.hpp"

namespace bench {
namespace {

using namespace lab;
using Waiter = std::function<void(const std::string& script, std::optional<Footprint>*)>;

/// Times from the last act of a job that sleeps for 1, 2, 3... seconds to the waiter's return.
Contender from_end(const std::string& name, const Waiter& waiter) {
  return {
      name, [waiter, round = std::make_shared<int>()](auto* footprint) {
        waiter(fmt::format("sleep {}; exec date +%s%N >ended", ((*round)++ % 5) + 1), footprint);
        const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
        return static_cast<double>(now.count() - std::stoll(read("ended"))) / 1e6;
      }};
}

Waiter command(const Words& start) {
  return [start](const std::string& script, auto* footprint) {
    Words words = start;
    words.push_back(script);
    run(words, "", footprint);
  };
}

}  // namespace

void ending() {
  const auto library = [](const std::string& script, auto*) {
    sdirect::Client().submit_and_wait(sdirect::JobRequest::from_command(script));
  };
  compare("From a job's end to the waiter's return", 5,
          {from_end("sdirect submit --wait", command({"sdirect", "submit", "--wait", "--wrap"})),
           from_end("sdirect run", command({"sdirect", "run", "sh", "-c"})),
           from_end("Client::submit_and_wait", library),
           from_end("bare program", command({bare, "wait"})),
           from_end("sbatch --wait", command({"sbatch", "--wait", "--wrap"}))});
}

void one_status() {
  const std::string job = hold_jobs(1).front();
  compare(
      "Status of one job, whole process", 500,
      {process("sdirect status", {"sdirect", "status", job}),
       process("sdirect status --json", {"sdirect", "status", "--json", job}),
       process("bare program", {bare, "job", job}), process("squeue -j", {"squeue", "-j", job})});
  compare("The same, with an answer that is fresh", 500,
          {process("sdirect status --max-age", {"sdirect", "status", "--max-age=1h", job}),
           process("bare program that only loads", {bare, "load", "-"}),
           process("squeue -j", {"squeue", "-j", job})});

  const std::string remote = submit("-H -M beta job.sh");
  compare("Status of one job on another cluster", 150,
          {process("sdirect status", {"sdirect", "status", remote}),
           process("the same for a local job", {"sdirect", "status", job}),
           process("squeue -M -j", {"squeue", "-M", "beta", "-j", number(remote)})});

  const sdirect::Client client;
  const auto id = sdirect::JobId::parse(job);
  const auto bare_call = [&] {
    using namespace sdirect::slurm;
    OwnedJobs jobs;
    slurm_load_job(Receive(jobs), job_argument(id.id), SHOW_ALL | SHOW_LOCAL);
  };
  compare("Status of one job, in the library", 2000,
          {call("Client::status", [&] { static_cast<void>(client.status(id)); }),
           call("slurm_load_job", bare_call)});
}

}  // namespace bench
