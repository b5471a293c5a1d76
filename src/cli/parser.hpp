#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace CLI {
class App;
}

namespace sdirect::cli {

/// One command's options, beside the jobs, -M and --json that they all take. It keeps CLI11's
/// large header to one file.
class Parser {
 public:
  enum class Jobs : std::uint8_t { required, optional, none };

  Parser(const std::string& command, const std::string& summary, const std::string& examples);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  void flag(const std::string& name, bool& value, const std::string& help);
  void option(const std::string& name, const std::string& kind, std::optional<std::string>& value,
              const std::string& help);

  /// Throws UsageError or HelpShown.
  void parse(Arguments arguments, Jobs takes = Jobs::required);

  std::vector<std::string> jobs;
  std::string clusters;
  bool json = false;

 private:
  std::unique_ptr<CLI::App> app_;
};

}  // namespace sdirect::cli
