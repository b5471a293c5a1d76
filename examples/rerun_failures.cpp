// Runs a parameter sweep as an array, and then only its failed tasks, three rounds at most.
//
//   rerun_failures sweep.sh 0-99

#include <iostream>
#include <sdirect/sdirect.hpp>

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() != 2) throw sdirect::BadInput("usage: rerun_failures SCRIPT INDICES");

  sdirect::Client slurm;
  auto request = sdirect::JobRequest::from_script(arguments[0]);
  std::string indices = arguments[1];
  for (int round = 1; round <= 3; ++round) {
    request.array = indices;
    const sdirect::JobStatus sweep = slurm.submit_and_wait(request, {.tasks = true});
    std::cout << "tasks " << indices << ": " << sweep.explanation() << '\n' << std::flush;
    if (sweep.succeeded()) return 0;
    // The failed tasks that are known might not be all of them.
    if (sweep.error || sweep.complete != true) return 2;
    indices = sweep.failed_tasks().to_string();
  }
  std::cout << "still failing: " << indices << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
