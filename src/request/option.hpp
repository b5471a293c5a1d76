#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/caller.hpp"
#include "request/dialect.hpp"
#include "request/job_spec.hpp"

namespace sdirect {

/// One use of an option, as its reader sees it.
struct OptionUse {
  std::string_view name;
  /// Empty if there is none.
  const std::string& value;
  JobSpec& job;
  const Dialect& dialect;
  const Caller& caller;
  std::vector<std::string>& notes;
};

/// Puts a value into the job. Throws BadInput, saying only what was expected.
using OptionReader = void (*)(const OptionUse&);

enum class Arity : std::uint8_t { none, required, optional };

struct Option {
  enum Trait : std::uint8_t {
    /// Does not carry over into the next component of a heterogeneous job.
    per_component = 1U << 0U,
    /// Means nothing in a script.
    command_line_only = 1U << 1U,
    /// Steers the submitting program, and is no part of the job.
    steering = 1U << 2U,
    /// A job with it is handed to sbatch.
    needs_sbatch = 1U << 3U,
    /// Each use adds to the earlier ones.
    accumulates = 1U << 4U,
    /// Only a variable can set it.
    variable_only = 1U << 5U,
  };

  /// Ends with a NUL, for getopt_long.
  std::string_view name;
  char letter = 0;
  /// How help shows the value: empty for none, in [] if it is optional.
  std::string_view value{};
  OptionReader read = nullptr;
  std::string_view help{};
  std::string_view variable{};
  unsigned traits = 0;

  [[nodiscard]] constexpr bool is(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] constexpr Arity arity() const {
    if (value.empty()) return Arity::none;
    return value.front() == '[' ? Arity::optional : Arity::required;
  }
};

struct OptionGroup {
  std::string_view title;
  std::span<const Option> options;
};

/// Every option of every supported sbatch.
std::span<const OptionGroup> option_table();

/// sbatch's second names for options.
struct OptionAlias {
  std::string_view name;
  std::string_view stands_for;
};
std::span<const OptionAlias> option_aliases();

/// From weakest to strongest, unless the caller asks for sbatch's order.
enum class Origin : std::uint8_t { configuration, environment, directive, flag };

struct Setting {
  const Option* option;
  std::optional<std::string> value;
  Origin origin;
  /// "flag", "job.sh:3" or a variable's name.
  std::string source;
  /// sdirect changed or added it, so sbatch would have to be told.
  bool rewritten = false;

  [[nodiscard]] bool written_by_caller() const { return origin >= Origin::directive; }
  /// "--partition=rome".
  [[nodiscard]] std::string as_flag() const;
  /// "--partition=rome (job.sh:3)".
  [[nodiscard]] std::string describe() const;
};

/// In the order in which they apply: the last use of an option holds.
using Settings = std::vector<Setting>;

const Setting* find_setting(const Settings& settings, std::string_view name);
std::optional<std::string> value_of(const Settings& settings, std::string_view name);

}  // namespace sdirect
