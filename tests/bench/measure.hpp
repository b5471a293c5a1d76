#pragma once

// Timing contenders in turns, and printing them side by side.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/lab.hpp"

namespace bench {

struct Footprint {
  double peak_mib = 0;
  double cpu_ms = 0;
};

/// Runs a command, with no shell around it, and drops its output. It must succeed. If `footprint`
/// is set, it is filled in.
void run(lab::Words words, const std::string& input, std::optional<Footprint>* footprint);

struct Contender {
  std::string name;
  /// Does the work once, and gives the milliseconds that count. A process passes the pointer on.
  std::function<double(std::optional<Footprint>*)> run;
  /// Before each round; neither timed nor counted.
  std::function<void()> prepare = [] {};
};

/// A whole process.
Contender process(std::string name, lab::Words words, std::string input = "");

/// A call in this process.
Contender call(std::string name, std::function<void()> work);

Contender after(std::function<void()> preparation, Contender contender);

/// Prints each contender's median and its ratio to the first one's; and from one more round, its
/// peak memory and the requests that the local controller counted.
void compare(const std::string& work, int rounds, const std::vector<Contender>& contenders);

}  // namespace bench
