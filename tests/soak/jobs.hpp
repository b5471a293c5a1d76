#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "sdirect/sdirect.hpp"
#include "support/lab.hpp"

namespace soak {

/// A job whose ending is known before it is submitted.
struct Job {
  enum class Fate : std::uint8_t { exits, killed, cancelled, requeued, array };

  Job(std::size_t number, std::mt19937& random);

  std::string name;
  std::string cluster;
  Fate fate;
  int code;
  int tenths_of_seconds;

  std::optional<sdirect::JobId> id;
  bool in_doubt = false;
  bool hung = false;
  /// What the wait said.
  std::string verdict;

  [[nodiscard]] std::string planned_verdict() const;
};

/// "FAILED 3", "FAILED signal 9" or "CANCELLED", from the command's JSON.
std::string verdict_of(const lab::Json& status);

/// Submits the jobs, cancels or requeues those that are to be, and waits for all: through the
/// library with push, or through the command.
void see_through(std::span<Job> jobs, sdirect::Client& slurm, bool with_library);

}  // namespace soak
