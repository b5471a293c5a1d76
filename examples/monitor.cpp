// Prints each change of your jobs on several clusters, and at the end how each cluster did.
//
//   monitor alpha,beta 8h

#include <iostream>
#include <sdirect/sdirect.hpp>

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() != 2) throw sdirect::BadInput("usage: monitor CLUSTERS DURATION");

  struct Tally {
    int succeeded = 0;
    int other = 0;
  };
  std::map<std::string, Tally> tallies;
  const auto show = [&](std::span<const sdirect::JobChange> changes) {
    for (const sdirect::JobChange& change : changes) {
      const sdirect::JobStatus& status = change.status;
      std::cout << status.job.to_string() << ' ' << status.explanation() << '\n';
      Tally& tally = tallies[status.job.cluster];
      if (status.finished) ++(status.succeeded() ? tally.succeeded : tally.other);
    }
    std::cout.flush();
  };

  // An outage of one cluster comes as a notice, and the watch goes on.
  sdirect::Client slurm({.clusters = arguments[0],
                         .on_notice = [](const std::string& text) { std::cerr << text << '\n'; }});
  const auto deadline = std::chrono::steady_clock::now() + sdirect::parse_duration(arguments[1]);
  slurm.watch_own_jobs({.deadline = deadline, .on_change = show});

  for (const auto& [cluster, tally] : tallies)
    std::cout << cluster << ": " << tally.succeeded << " succeeded, " << tally.other
              << " did not\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
