#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "request/caller.hpp"

namespace sdirect {

struct Command {
  /// The first is looked for on this process's PATH. No shell reads them.
  std::vector<std::string> words;
  Environment environment{};
  std::string_view input{};
  /// At either of these the process is killed.
  std::optional<std::chrono::steady_clock::time_point> deadline{};
  std::stop_token stop{};
  /// Otherwise its standard output is read and dropped.
  bool keep_output = true;
};

struct Outcome {
  /// It ran in a session of its own, which has this number.
  int process = 0;
  bool gave_up = false;
  /// Empty if it was killed, or if the host program reaps its children itself.
  std::optional<int> exit_code;
  bool killed = false;
  std::string output;
  std::string errors;
};

/// Throws Error if it cannot be started.
Outcome run_command(const Command& command);

/// Runs `work` in a copy of this process, whose exit runs none of the program's clean-up. Both its
/// streams go to Outcome::output. Throws Error if it cannot be started.
Outcome run_in_copy(const std::function<void()>& work,
                    std::chrono::steady_clock::time_point deadline);

/// This process, as a job would inherit it.
Caller current_caller();
Environment current_environment();

}  // namespace sdirect
