#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "sdirect/sbatch_command_line.hpp"

namespace sdirect::cli {

/// What a command line says to a command's own options.
struct Given {
  std::map<std::string, std::string, std::less<>> options;
  std::vector<std::string> operands;

  [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const;
  /// Throws UsageError.
  [[nodiscard]] std::optional<std::chrono::milliseconds> duration(std::string_view option) const;
  /// Throws UsageError if both are given.
  void exclude(std::string_view one, std::string_view other) const;

  /// For the clusters of -M, with its notices on standard error.
  [[nodiscard]] Client client() const { return make_client(value("clusters").value_or("")); }
};

// Each throws UsageError or HelpShown.

Given parse(const Command& command, Arguments arguments);

/// For a command that takes sbatch's options, which go to `line`.
Given parse(const Command& command, Arguments arguments, SbatchCommandLine& line);

}  // namespace sdirect::cli
