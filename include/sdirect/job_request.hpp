#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/export.hpp"

namespace sdirect {

/// An sbatch option under its long name, without the dashes.
struct OptionValue {
  std::string name;
  std::optional<std::string> value{};
};

/// How SBATCH_* variables count.
enum class SbatchEnv : std::uint8_t {
  /// They fill in what the request and its script leave open.
  fill,
  /// They beat the script, as with sbatch.
  override,
  ignore,
};

/// Reads an enumerator's name. Throws BadInput.
SDIRECT_API SbatchEnv parse_sbatch_env(std::string_view text);

/// A batch job to submit. What is set here beats the script's #SBATCH lines, which beat the
/// SBATCH_* variables. A typed field beats set() for the same option.
struct SDIRECT_API JobRequest {
  /// Slurm's own ceiling. A controller's default limit is 4 MiB.
  static constexpr std::size_t max_script_size = std::size_t{512} << 20U;

  /// Reads a script; a bare name is looked for in `folder`, then on the PATH, then here, as sbatch
  /// does with the folder of --chdir. Throws BadInput.
  static JobRequest from_script(const std::filesystem::path& path,
                                std::vector<std::string> arguments = {},
                                const std::filesystem::path& folder = {});
  /// Reads a script from standard input. Throws BadInput.
  static JobRequest from_standard_input();
  /// Takes a script's text.
  static JobRequest from_text(std::string text);
  /// Runs a shell command line, like --wrap.
  static JobRequest from_command(std::string command);

  /// Runs a program with exactly these arguments, under the program's name. Throws BadInput if
  /// there are no words.
  static JobRequest from_program(const std::vector<std::string>& words);

  /// Sets any sbatch option by its long name. Name and value are checked on submission.
  JobRequest& set(std::string_view option, std::optional<std::string> value = std::nullopt);

  /// Starts the next component of a heterogeneous job, to which later set() calls go. The typed
  /// fields stay with the first.
  JobRequest& add_component();

  std::optional<std::string> name;
  std::optional<std::string> cluster;
  std::optional<std::string> partition;
  std::optional<std::string> account;
  std::optional<std::string> qos;
  std::optional<std::string> array;
  std::optional<std::string> dependency;
  std::optional<std::string> gres;
  std::optional<std::string> output;
  std::optional<std::string> error;
  std::optional<std::string> work_dir;
  std::optional<std::uint32_t> nodes;
  std::optional<std::uint32_t> tasks;
  std::optional<std::uint32_t> cpus_per_task;
  std::optional<std::uint64_t> memory_mib;
  std::optional<std::chrono::seconds> time_limit;
  bool hold = false;
  /// If empty, what the configuration says, or else `fill`.
  std::optional<SbatchEnv> sbatch_env;

  std::string script;
  /// Where the script came from; empty if not from a file.
  std::string script_path;
  std::vector<std::string> arguments;
  /// What set() was given, in order.
  std::vector<OptionValue> options;
  std::vector<std::vector<OptionValue>> later_components;
};

}  // namespace sdirect
