#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "cli/live.hpp"
#include "sdirect/waiting.hpp"

namespace sdirect::cli {

/// Work that is over sooner shows no progress.
inline constexpr std::chrono::milliseconds progress_delay(300);

/// How many jobs and tasks are where.
struct Tally {
  enum Kind : std::uint8_t { done, failed, unknown, running, pending };

  static Tally of(const JobStatus& status);
  /// Replaces a share of this by another.
  void replace(const Tally& before, const Tally& after);

  /// A bar and the counts, narrower than the terminal.
  [[nodiscard]] std::string line(const Terminal& terminal) const;

  std::array<std::size_t, 5> counts{};
};

/// While it lives, a terminal on standard error shows how far a wait has come.
class WaitProgress {
 public:
  /// Sets the options' callback, which must not outlive this.
  explicit WaitProgress(WaitOptions& options);

 private:
  [[nodiscard]] Lines draw(const Terminal& terminal) const;

  std::vector<Tally> shares_;
  Tally total_;
  /// Of the only job.
  std::string explanation_;
  std::optional<Live> live_;
};

/// The same for a series of submissions.
class SubmitProgress {
 public:
  /// With a `total` of 0, it is not known.
  explicit SubmitProgress(std::size_t total);
  void count_one();

 private:
  std::size_t submitted_ = 0;
  std::optional<Live> live_;
};

}  // namespace sdirect::cli
