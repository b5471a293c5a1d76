#include "bench/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "system/process.hpp"

namespace bench {

Contender call(std::string name, std::function<void()> work) {
  return {std::move(name), [work = std::move(work)] {
            const auto start = std::chrono::steady_clock::now();
            work();
            const auto time = std::chrono::steady_clock::now() - start;
            return std::chrono::duration<double, std::milli>(time).count();
          }};
}

Contender process(std::string name, lab::Words words, std::string input) {
  return call(std::move(name), [words = std::move(words), input = std::move(input),
                                environment = sdirect::current_environment()] {
    const sdirect::Outcome outcome = sdirect::run_command({words, environment, input});
    if (outcome.exit_code != 0) throw std::runtime_error(words[0] + " failed: " + outcome.errors);
  });
}

Contender after(std::function<void()> preparation, const Contender& contender) {
  return {contender.name, [preparation = std::move(preparation), run = contender.run] {
            preparation();
            return run();
          }};
}

void compare(const std::string& work, int rounds, const std::vector<Contender>& contenders) {
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < static_cast<std::size_t>(rounds); ++round) {
    // The order rotates, so that none always follows the same one.
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      const std::size_t at = (round + turn) % contenders.size();
      times[at].push_back(contenders[at].run());
    }
  }
  fmt::print("\n{} (median of {})\n", work, rounds);
  for (std::size_t at = 0; at < contenders.size(); ++at) {
    std::ranges::sort(times[at]);
    const std::size_t middle = times[at].size() / 2;
    fmt::print("  {:34} {:10.2f} ms {:9.2f}x\n", contenders[at].name, times[at][middle],
               times[at][middle] / times[0][middle]);
  }
  static_cast<void>(std::fflush(stdout));
}

}  // namespace bench
