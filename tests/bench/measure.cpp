#include "bench/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include "system/process.hpp"

namespace bench {
namespace {

template <class Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

std::string costs_of(const Contender& contender) {
  std::optional<Footprint> footprint;
  int requests = 0;
  contender.prepare();
  for (const auto& [name, count] : lab::requests_during([&] { contender.run(&footprint); }))
    requests += count;
  return fmt::format("{:>10} {:6} requests",
                     footprint ? fmt::format("{:.1f} MiB", footprint->peak_mib) : "", requests);
}

}  // namespace

void run(lab::Words words, const std::string& input, std::optional<Footprint>* footprint) {
  if (footprint != nullptr) words.insert(words.begin(), {TEST_FOLDER "/footprint", "footprint"});
  const sdirect::Outcome outcome =
      sdirect::run_command({.words = words,
                            .environment = sdirect::current_environment(),
                            .input = input,
                            .keep_output = false});
  if (outcome.exit_code != 0) throw std::runtime_error(words[0] + " failed: " + outcome.errors);
  if (footprint == nullptr) return;
  Footprint raw;
  std::ifstream("footprint") >> raw.peak_mib >> raw.cpu_ms;
  *footprint = {raw.peak_mib / 1024, raw.cpu_ms / 1000};
}

Contender call(std::string name, std::function<void()> work) {
  return {std::move(name), [work = std::move(work)](auto*) { return milliseconds_of(work); }};
}

Contender process(std::string name, lab::Words words, std::string input) {
  return {std::move(name), [words = std::move(words), input = std::move(input)](auto* footprint) {
            return milliseconds_of([&] { run(words, input, footprint); });
          }};
}

Contender after(std::function<void()> preparation, Contender contender) {
  contender.prepare = std::move(preparation);
  return contender;
}

void compare(const std::string& work, int rounds, const std::vector<Contender>& contenders) {
  std::vector<std::vector<double>> times(contenders.size());
  for (std::size_t round = 0; round < static_cast<std::size_t>(rounds); ++round) {
    // The order rotates, so that none always comes first.
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      const std::size_t at = (round + turn) % contenders.size();
      contenders[at].prepare();
      times[at].push_back(contenders[at].run(nullptr));
    }
  }
  fmt::print("\n{} (median of {})\n", work, rounds);
  for (std::size_t at = 0; at < contenders.size(); ++at) {
    std::ranges::sort(times[at]);
    const std::size_t middle = times[at].size() / 2;
    fmt::print("  {:32} {:9.2f} ms {:8.2f}x {}\n", contenders[at].name, times[at][middle],
               times[at][middle] / times[0][middle], costs_of(contenders[at]));
  }
  static_cast<void>(std::fflush(stdout));
}

}  // namespace bench
