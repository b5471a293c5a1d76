#pragma once

// What the commands share that pass on a job's output.

#include <optional>
#include <span>
#include <string>

#include "cli/definition.hpp"
#include "cli/live.hpp"
#include "sdirect/logs.hpp"

namespace sdirect::cli {

inline constexpr Option label_option{"label", 0, "", "start each line with its task's index"};
inline constexpr Option grace_option{
    "grace", 0, "DURATION", "how late a file may appear after its job's end; 30s if not given"};

/// On a terminal on standard error, says why the job waits, until it starts.
class QueueLine {
 public:
  /// Sets the options' callback, which must not outlive this.
  explicit QueueLine(WaitOptions& options);

  /// Call it before the job's first output.
  void close() { live_.reset(); }

 private:
  std::string text_;
  std::optional<Live> live_;
};

/// Says what is wrong with the first few files. True if anything is.
bool complain(std::span<const LogFile> files);

}  // namespace sdirect::cli
