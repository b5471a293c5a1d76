#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/export.hpp"
#include "sdirect/job_request.hpp"

namespace sdirect {

/// A long option that a program takes beside sbatch's. It cannot be abbreviated, so that sbatch's
/// abbreviations keep their meaning.
struct ExtraOption {
  const char* name;
  bool takes_value;
};

/// For help texts and completion.
struct SbatchOption {
  std::string_view group;
  std::string_view name;
  /// 0 if it has no short form.
  char letter;
  /// A word for its value: empty for none, in [] if it is optional.
  std::string_view value;
  std::string_view help;
  /// It steers the submitting program, and is no part of the job.
  bool steering;
};

/// A command line in sbatch's grammar, for programs that pass sbatch's options through.
struct SDIRECT_API SbatchCommandLine {
  /// One list for each component; a lone ":" divides them.
  std::vector<std::vector<OptionValue>> components;
  std::vector<OptionValue> extras;
  /// The script and its arguments.
  std::vector<std::string> operands;

  /// Throws BadInput.
  static SbatchCommandLine parse(std::span<const std::string> words,
                                 std::span<const ExtraOption> extras = {});

  /// The options of this release, group by group.
  static std::vector<SbatchOption> options();

  [[nodiscard]] bool has(std::string_view option) const;

  /// The request that this describes. With neither a script nor --wrap, it reads standard input.
  /// Throws BadInput.
  [[nodiscard]] JobRequest request() const;

  /// The same options, for another script and its arguments.
  [[nodiscard]] JobRequest request_for(std::span<const std::string> command) const;

  /// The same options, for the operands as a program and its arguments. Throws BadInput.
  [[nodiscard]] JobRequest request_for_program() const;

  /// Splits a line at blanks, with the quotes, backslashes and comments of an #SBATCH line.
  /// Throws BadInput.
  static std::vector<std::string> split(std::string_view line);
};

}  // namespace sdirect
