#include "cli/streaming.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"

namespace sdirect::cli {

QueueLine::QueueLine(WaitOptions& options) {
  if (!Live::possible(STDERR_FILENO)) return;
  options.forecasts = true;
  options.warn = false;
  options.on_change = [this](std::span<const JobChange> changes) {
    const JobStatus& status = changes.back().status;
    const auto lock = Live::lock();
    text_ = status.state == JobState::pending
                ? printable(fmt::format("{}{} {}", status.job.to_string(),
                                        status.counts.empty() ? "" : ":", status.explanation()))
                : "";
  };
  const auto draw = [this, start = std::chrono::steady_clock::now()](const Terminal& terminal) {
    Lines lines;
    if (text_.empty()) return lines;
    const auto waited =
        std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
    const std::string text = fmt::format("[{}] {}", clock_time(waited), text_);
    for (const std::string_view line : wrapped(text, terminal.columns - 1)) {
      if (lines.size() + 1 < terminal.rows) lines.emplace_back(line);
    }
    return lines;
  };
  live_.emplace(STDERR_FILENO, draw, progress_delay);
}

bool complain(std::span<const LogFile> files) {
  constexpr std::size_t most_named = 10;
  std::size_t count = 0;
  for (const LogFile& file : files) {
    if (file.error && ++count <= most_named) complain(file.job, *file.error);
  }
  if (count > most_named) say(fmt::format("and {} more", count - most_named));
  return count > 0;
}

}  // namespace sdirect::cli
