// A plugin in which eight threads share a client, on two clusters.

#include <future>
#include <sdirect/sdirect.hpp>

namespace {

int work(sdirect::Client& slurm, int thread) {
  int wrong = 0;
  for (int round = 0; round < 5; ++round) {
    auto request = sdirect::JobRequest::from_command("exit " + std::to_string(thread));
    request.cluster = thread % 2 == 0 ? "alpha" : "beta";
    request.name = "guest-" + std::to_string(thread) + "-" + std::to_string(round);
    request.hold = round != 0;
    const sdirect::JobId job = slurm.submit(request, {.push = true}).id;
    wrong += slurm.status(job).name == request.name ? 0 : 1;
    if (request.hold) slurm.cancel(job);
    const auto done =
        slurm.wait(job, {.deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2)});
    wrong += done.name == request.name && done.shell_code() == (request.hold ? 1 : thread) ? 0 : 1;
  }
  return wrong;
}

}  // namespace

extern "C" int wrong_answers() {
  sdirect::Client slurm;
  std::vector<std::future<int>> threads(8);
  int number = 0;
  for (auto& thread : threads)
    thread = std::async(std::launch::async, work, std::ref(slurm), number++);
  int wrong = 0;
  for (auto& thread : threads) wrong += thread.get();
  return wrong;
}
