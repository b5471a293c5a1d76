#pragma once

// A command as data. Its parser, its help, its manual page and its completion are all made of this.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sdirect::cli {

using Arguments = std::span<const std::string>;

struct Option {
  /// Ends with a NUL, for getopt_long.
  std::string_view name;
  char letter = 0;
  /// A word for its value, or its values between bars. Empty for none, in [] if it is optional.
  std::string_view value{};
  std::string_view help{};
};

struct OptionGroup {
  std::string_view title;
  std::span<const Option> options;
};

enum class Operands : std::uint8_t {
  none,
  one_job,
  jobs,
  jobs_or_none,
  /// One of those between bars in the usage.
  word,
  // The commands that take these take sbatch's options too.
  script,
  program,
};

struct Command {
  std::string_view name;
  std::string_view summary;
  /// What follows the name; a line for each form.
  std::string_view usage;
  std::string_view description;
  Operands operands;
  std::span<const OptionGroup> groups;
  /// A line each.
  std::string_view examples;
  int (*run)(const Command&, Arguments);

  [[nodiscard]] bool takes_sbatch_options() const { return operands >= Operands::script; }
};

/// In the order of the help.
std::span<const Command* const> all_commands();

/// Throws UsageError.
const Command& find_command(std::string_view name);

struct Section {
  std::string_view title;
  std::vector<Option> options;
};

enum class Extent : std::uint8_t { common, all };

/// Every option that a command takes, or of sbatch's only the common ones.
std::vector<Section> sections_of(const Command& command, Extent extent);

inline constexpr Option clusters_option{"clusters", 'M', "LIST",
                                        "the clusters that bare ids belong to"};
inline constexpr Option json_option{"json", 0, "", "print one JSON object a line"};
inline constexpr std::array<Option, 2> general_options{clusters_option, json_option};
inline constexpr OptionGroup general_group{"General", general_options};

extern const Command cancel_command;
extern const Command completion_command;
extern const Command doctor_command;
extern const Command history_command;
extern const Command hold_command;
extern const Command logs_command;
extern const Command manual_command;
extern const Command nodes_command;
extern const Command release_command;
extern const Command requeue_command;
extern const Command run_command;
extern const Command status_command;
extern const Command submit_command;
extern const Command wait_command;
extern const Command watch_command;

}  // namespace sdirect::cli
