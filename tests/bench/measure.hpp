#pragma once

// Timing contenders in turns, and printing them side by side.

#include <functional>
#include <string>
#include <vector>

#include "support/lab.hpp"

namespace bench {

struct Contender {
  std::string name;
  /// Does the work once, and gives the milliseconds that count.
  std::function<double()> run;
};

/// A whole process, with no shell around it. It must succeed.
Contender process(std::string name, lab::Words words, std::string input = "");

/// A call in this process.
Contender call(std::string name, std::function<void()> work);

/// The same contender, with work before each round that is not timed.
Contender after(std::function<void()> preparation, const Contender& contender);

/// Prints each contender's median, and its ratio to the first one's.
void compare(const std::string& work, int rounds, const std::vector<Contender>& contenders);

}  // namespace bench
