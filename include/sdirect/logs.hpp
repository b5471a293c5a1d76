#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/job_status.hpp"
#include "sdirect/submission.hpp"
#include "sdirect/waiting.hpp"

namespace sdirect {

enum class Stream : std::uint8_t { out, err };

/// Takes a job's output, piece by piece. A piece may end anywhere in a line.
using Sink = std::function<void(std::string_view)>;

/// One task's file.
struct LogFile {
  JobId job;
  /// Empty if it is not known.
  std::string path{};
  /// Why the path is not known, or the file could not be read.
  std::optional<JobError> error{};
};

/// How long after a job's end its file may still turn up, as on NFS.
inline constexpr std::chrono::seconds usual_grace{30};

struct LogOptions {
  Stream stream = Stream::out;
  /// Start each line with its task's index, or with * in a file that tasks share.
  bool label = false;
  /// Go on until the job has finished.
  bool follow = false;
  std::chrono::milliseconds grace = usual_grace;
  /// With `follow`. Its `until` and `any` do not count.
  WaitOptions wait{};
};

struct RunOptions {
  Sink out{};
  Sink err{};
  /// As in LogOptions.
  bool label = false;
  std::chrono::milliseconds grace = usual_grace;
  WaitOptions wait{};
  std::function<void(const Submission&)> on_submitted{};
  /// After a cancel, the call reads on until the job has ended, for a minute at most. This ends it
  /// sooner.
  std::stop_token leave{};
};

struct LogResult {
  WaitEnd end = WaitEnd::done;
  /// The last that was seen.
  JobStatus status{};
  /// The files that are missing from the output.
  std::vector<LogFile> failures{};
};

}  // namespace sdirect
