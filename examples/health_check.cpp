// Runs a shell command on each host, and prints those where it fails or cannot run in time.
//
//   health_check 5m 'test -d /scratch' n1 n2 n3 n4

#include <iostream>
#include <sdirect/sdirect.hpp>

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() < 3) throw sdirect::BadInput("usage: health_check DURATION COMMAND HOST...");
  const auto deadline = std::chrono::steady_clock::now() + sdirect::parse_duration(arguments[0]);

  bool healthy = true;
  const auto report = [&](const std::string& host, const std::string& why) {
    std::cout << host << ": " << why << '\n';
    healthy = false;
  };

  sdirect::Client slurm;
  std::vector<std::string> hosts;
  std::vector<sdirect::JobId> jobs;
  for (const std::string& host : std::span(arguments).subspan(2)) {
    auto request = sdirect::JobRequest::from_command(arguments[1]);
    request.name = "health-" + host;
    request.output = "%x.out";
    request.set("nodelist", host);
    try {
      jobs.push_back(slurm.submit(request, {.push = true}).id);
      hosts.push_back(host);
    } catch (const sdirect::Error& error) {
      report(host, error.what());
    }
  }

  const sdirect::WaitResult result = slurm.wait(jobs, {.deadline = deadline});
  std::vector<sdirect::JobId> late;
  for (std::size_t at = 0; at < jobs.size(); ++at) {
    const sdirect::JobStatus& check = result.jobs[at];
    if (!check.succeeded()) report(hosts[at], "the check " + check.explanation());
    if (!check.finished) late.push_back(check.job);
  }
  for (const sdirect::ActionResult& outcome : slurm.cancel(late)) {
    if (outcome.error) std::cerr << outcome.job.to_string() << " could not be cancelled\n";
  }
  return healthy ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
