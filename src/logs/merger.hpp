#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "logs/labels.hpp"
#include "logs/tail.hpp"

namespace sdirect::logs {

/// What is known now of a job or task, and of its file.
struct Source {
  JobStatus status;
  /// Empty if it is not known, or not yet.
  std::string path{};
  /// Why not, if it never will be.
  std::optional<JobError> error{};
  /// Other tasks may write the same file.
  bool shared = false;
  /// Other jobs may.
  bool reused = false;
};

inline bool never_ran(const JobStatus& status) {
  return status.finished && !status.error && !status.start_time && status.restarts.value_or(0) == 0;
}

/// The parts of a job that have output, in order.
class Sources {
 public:
  Sources() = default;
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;
  virtual ~Sources() = default;

  /// The first that is not below `key`.
  virtual std::optional<std::uint32_t> first_from(std::uint32_t key) = 0;
  virtual Source at(std::uint32_t key) = 0;
  /// Whether a new attempt adds to the file, as opposed to emptying it. Empty if it is not known.
  virtual std::optional<bool> appends() = 0;
};

/// Passes on the files of a job's parts one after another, each byte once.
class Merger {
 public:
  struct Setup {
    Sink sink;
    bool label = false;
    std::chrono::milliseconds grace{};
    std::function<void(const std::string&)> notify;
  };

  enum class Moment : std::uint8_t {
    between_looks,
    after_look,
    /// There will be no more looks, so a part that has not ended is left as it stands.
    last,
  };

  struct Progress {
    bool done = false;
    /// Bytes came, so more may follow soon.
    bool active = false;
    /// More is there already.
    bool behind = false;
    /// A file suggests that its waiting job has started.
    bool hint = false;
  };

  Merger(Sources& sources, Setup setup);

  /// What the file holds now is not the job's. Call it before the job is submitted.
  void ignore_present(const std::string& path);

  /// Does a bounded amount of reading.
  Progress advance(Moment moment);

  /// The files that could not be passed on. Call it at the end.
  std::vector<LogFile> failures();

 private:
  struct File {
    Tail tail{};
    /// It is known to be the job's.
    bool open = false;
    /// How it was while no attempt wrote to it. Its next change is a new attempt's.
    std::optional<Stamp> at_rest{};
    std::optional<Stamp> last_seen{};
    /// It was not there when its job had ended.
    bool late = false;
    std::chrono::steady_clock::time_point last_change{};
  };

  /// Each is true if it is done with the part.
  bool serve(std::uint32_t key, Moment moment, Progress& progress);
  bool serve_file(const Source& source, Moment moment, Progress& progress);
  bool serve_missing(const Source& source, File& file, Moment moment) const;

  bool may_open(const Source& source, File& file, const Stamp& stamp, Moment moment,
                Progress& progress) const;
  void read(const std::string& path, const Source& source, File& file, Progress& progress);
  void leave(const Source& source);
  [[nodiscard]] bool within_grace(const JobStatus& status) const;

  Sources* sources_;
  Setup setup_;
  Labels labels_;
  std::vector<char> buffer_;
  std::uint32_t key_ = 0;
  /// The current part's path and restarts at the last visit.
  std::string path_;
  std::optional<int> restarts_;
  std::unordered_map<std::string, File> files_;
  std::vector<std::pair<std::uint32_t, LogFile>> failures_;
};

}  // namespace sdirect::logs
