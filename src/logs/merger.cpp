#include "logs/merger.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include "model/error.hpp"
#include "model/record.hpp"

namespace sdirect::logs {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t buffer_size = std::size_t{256} << 10U;
// So much is read between two checks of the deadline.
constexpr std::uint64_t budget = std::uint64_t{8} << 20U;
constexpr std::size_t parts_at_once = 1000;
// A file that came late counts as whole when it has rested for so long.
constexpr auto settling_time = 1s;

bool yet_to_start(const JobStatus& status) {
  return status.state == JobState::pending ||
         (status.state == JobState::running &&
          (status.reason == "Prolog" || status.has_flag("CONFIGURING")));
}

}  // namespace

Merger::Merger(Sources& sources, Setup setup)
    : sources_(&sources), setup_(std::move(setup)), labels_(setup_.sink), buffer_(buffer_size) {}

void Merger::ignore_present(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || access(path.c_str(), R_OK) != 0) return;
  const std::optional<Stamp> stamp = stamp_of(path);
  if (!stamp) return;
  File& file = files_[path];
  file.tail.skip(path, stamp->size);
  file.at_rest = file.last_seen = stamp;
}

bool Merger::within_grace(const JobStatus& status) const {
  const auto since = status.finished ? status.end_time : status.start_time;
  // Slurm's times are cut to the second.
  return since && setup_.grace > 0s &&
         std::chrono::system_clock::now() < *since + 1s + setup_.grace;
}

/// Until the node has opened the file, it may hold an earlier job's output.
bool Merger::may_open(const Source& source, File& file, const Stamp& stamp, Moment moment,
                      Progress& progress) const {
  const JobStatus& status = source.status;
  if (yet_to_start(status)) {
    if (status.restarts > 0) return true;
    progress.hint = progress.hint || !file.last_seen || stamp.size < file.last_seen->size ||
                    (!source.reused && stamp != file.last_seen);
    if (moment == Moment::after_look && source.reused && file.tail.offset() == 0)
      file.at_rest = stamp;
    return false;
  }
  if (status.error && stamp.modified < status.submit_time) {
    throw FileError(status.error->kind,
                    fmt::format("{} may be another job's: {}", source.path, status.error->message));
  }
  const bool old = stamp == file.at_rest || stamp.modified < status.start_time;
  return !old || !source.reused || status.finished || !within_grace(status);
}

void Merger::read(const std::string& path, const Source& source, File& file, Progress& progress) {
  const JobId& job = source.status.job;
  std::string label;
  if (setup_.label)
    label = source.shared ? "*: " : (job.task ? std::to_string(*job.task) : job.to_string()) + ": ";
  const Tail::Result result = file.tail.read(path, buffer_, budget, [&](std::string_view text) {
    progress.active = true;
    labels_.write(label, text);
  });
  progress.behind = result.more;
  if (result.truncated && source.shared) {
    setup_.notify(
        fmt::format("{} was emptied, as by a task that starts without --open-mode=append", path));
  }
}

bool Merger::serve_missing(const Source& source, File& file, Moment moment) const {
  const JobStatus& status = source.status;
  file.last_seen.reset();
  if (!status.finished && moment != Moment::last) return false;
  // A cancel can come before the node has opened it.
  const bool cut_short = status.state == JobState::cancelled &&
                         (!status.start_time || status.end_time <= *status.start_time + 1s);
  if (file.open || yet_to_start(status) || cut_short) return true;
  if (!within_grace(status)) {
    throw FileError(
        ErrorKind::unreadable,
        fmt::format("there is no {}: it was moved, or this host does not share the file "
                    "system of the job's node",
                    source.path));
  }
  file.late = status.finished;
  return !status.finished;
}

bool Merger::serve_file(const Source& source, Moment moment, Progress& progress) {
  const JobStatus& status = source.status;
  const bool ends = status.finished || moment == Moment::last;
  File& file = files_[source.path];
  const std::optional<Stamp> stamp = stamp_of(source.path);
  if (!stamp) return serve_missing(source, file, moment);

  const bool was_open = file.open;
  file.open = file.open || may_open(source, file, *stamp, moment, progress);
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(file.last_seen, stamp) != stamp) file.last_change = now;
  if (!file.open) return ends;

  if (file.at_rest && *stamp != *file.at_rest) {
    // The bytes cannot tell, if the new attempt has written the same ones.
    if (file.tail.offset() > 0 && sources_->appends() == false) file.tail.rewind();
    file.at_rest.reset();
    progress.hint = progress.hint || yet_to_start(status);
  }
  if (!was_open && source.reused && !source.shared && status.end_time &&
      stamp->modified > *status.end_time + usual_grace) {
    setup_.notify(fmt::format("{} has changed since {} ended, so it may hold another job's output",
                              source.path, status.job.to_string()));
  }
  read(source.path, source, file, progress);
  if (moment == Moment::after_look && status.state == JobState::pending && !source.shared &&
      !status.has_flag("COMPLETING") && file.tail.offset() == stamp->size)
    file.at_rest = stamp;
  const bool settling = file.late && now < file.last_change + settling_time && within_grace(status);
  return ends && !progress.behind && !settling;
}

bool Merger::serve(std::uint32_t key, Moment moment, Progress& progress) {
  const Source source = sources_->at(key);
  const JobStatus& status = source.status;
  const bool ends = status.finished || moment == Moment::last;
  try {
    // An attempt can have a file of its own.
    const bool requeued = std::exchange(restarts_, status.restarts) < status.restarts;
    if (!path_.empty() && source.path != path_ && (requeued || files_[path_].open)) {
      files_[path_].open = true;
      read(path_, source, files_[path_], progress);
      if (progress.behind) return false;
    }
    path_ = source.path;
    bool done = ends;
    if (never_ran(status) || source.path == "/dev/null") {
      done = true;
    } else if (source.error) {
      throw FileError(source.error->kind, source.error->message);
    } else if (status.reason == output_failure) {
      throw FileError(ErrorKind::unreadable,
                      "there is no output: its node could not open the file");
    } else if (!source.path.empty()) {
      done = serve_file(source, moment, progress);
    }
    if (!done) return false;
  } catch (const FileError& error) {
    if (!source.shared || failures_.empty() || failures_.back().second.path != source.path)
      failures_.emplace_back(key, LogFile{status.job, source.path, as_job_error(error)});
  }
  leave(source);
  return true;
}

void Merger::leave(const Source& source) {
  path_.clear();
  if (source.shared) return;
  labels_.end_line();
  files_.erase(source.path);
}

Merger::Progress Merger::advance(Moment moment) {
  Progress progress;
  for (std::size_t visited = 0; visited < parts_at_once; ++visited) {
    const std::optional<std::uint32_t> key = sources_->first_from(key_);
    progress.done = !key;
    if (progress.done) labels_.end_line();
    if (!key || !serve(*key, moment, progress)) return progress;
    key_ = *key + 1;
  }
  progress.behind = true;
  return progress;
}

std::vector<LogFile> Merger::failures() {
  std::vector<LogFile> files;
  for (auto& [key, file] : failures_) {
    // Of a task without a record, that may have come out only since.
    if (!never_ran(sources_->at(key).status)) files.push_back(std::move(file));
  }
  return files;
}

}  // namespace sdirect::logs
