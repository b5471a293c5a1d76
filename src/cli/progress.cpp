#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cli/text.hpp"

namespace sdirect::cli {
namespace {

struct Look {
  const char* name;
  char mark;
  Tone tone;
};

constexpr std::array<Look, 5> looks{{{"done", '#', Tone::good},
                                     {"failed", 'x', Tone::bad},
                                     {"unknown", '?', Tone::bad},
                                     {"running", '=', Tone::busy},
                                     {"pending", '.', Tone::plain}}};

Tally::Kind kind_of(JobState state) {
  switch (state) {
    case JobState::pending: return Tally::pending;
    case JobState::running:
    case JobState::suspended: return Tally::running;
    case JobState::completed: return Tally::done;
    case JobState::unknown: return Tally::unknown;
    default: return Tally::failed;
  }
}

std::string with_bar(const Tally& tally, const std::string& words, const Terminal& terminal) {
  constexpr std::size_t narrowest = 10;
  constexpr std::size_t widest = 50;
  const std::size_t room = terminal.columns - 1;
  const std::size_t total =
      std::accumulate(tally.counts.begin(), tally.counts.end(), std::size_t{0});
  if (total == 0 || room < words.size() + 3 + narrowest) return shortened(words, room);
  const std::size_t width = std::min({room - words.size() - 3, room / 3, widest});

  // Each kind gets a mark, so that one failure among thousands shows.
  const auto kinds = static_cast<std::size_t>(
      std::ranges::count_if(tally.counts, [](std::size_t count) { return count > 0; }));
  const std::size_t spare = std::max(width, kinds) - kinds;
  std::string bar;
  std::size_t before = 0;
  for (std::size_t kind = 0; kind < looks.size(); ++kind) {
    const std::size_t after = before + tally.counts.at(kind);
    const std::size_t marks =
        (after * spare / total) - (before * spare / total) + (after > before ? 1 : 0);
    bar += terminal.paint(std::string(marks, looks.at(kind).mark), looks.at(kind).tone);
    before = after;
  }
  return fmt::format("[{}] {}", bar, words);
}

}  // namespace

Tally Tally::of(const JobStatus& status) {
  Tally tally;
  for (const auto& [state, count] : status.counts) tally.counts.at(kind_of(state)) += count;
  if (!status.counts.empty()) return tally;
  const bool cleaning_up = !status.finished && !status.error && status.state > JobState::running;
  tally.counts.at(cleaning_up ? running : kind_of(status.state)) = 1;
  return tally;
}

void Tally::replace(const Tally& before, const Tally& after) {
  for (std::size_t kind = 0; kind < counts.size(); ++kind)
    counts.at(kind) += after.counts.at(kind) - before.counts.at(kind);
}

std::string Tally::line(const Terminal& terminal) const {
  std::string words;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (kind == unknown && counts.at(kind) == 0) continue;
    words +=
        fmt::format("{}{} {}", words.empty() ? "" : ", ", counts.at(kind), looks.at(kind).name);
  }
  return with_bar(*this, words, terminal);
}

WaitProgress::WaitProgress(WaitOptions& options) {
  if (!Live::possible(STDERR_FILENO)) return;
  options.forecasts = true;
  options.on_change = [this](std::span<const JobChange> changes) {
    const auto lock = Live::lock();
    for (const auto& [position, status] : changes) {
      shares_.resize(std::max(shares_.size(), position + 1));
      const Tally share = Tally::of(status);
      total_.replace(std::exchange(shares_[position], share), share);
      explanation_ = shares_.size() == 1 && status.state == JobState::pending
                         ? status.job.to_string() + ": " + printable(status.explanation())
                         : "";
    }
  };
  live_.emplace(
      STDERR_FILENO, [this](const Terminal& terminal) { return draw(terminal); }, progress_delay);
}

Lines WaitProgress::draw(const Terminal& terminal) const {
  if (shares_.empty()) return {};
  Lines lines{total_.line(terminal)};
  if (!explanation_.empty() && terminal.rows > 2)
    lines.push_back(shortened(explanation_, terminal.columns - 1));
  return lines;
}

SubmitProgress::SubmitProgress(std::size_t total) {
  if (!Live::possible(STDERR_FILENO)) return;
  const auto draw = [this, total](const Terminal& terminal) -> Lines {
    if (total == 0)
      return {shortened(fmt::format("{} submitted", submitted_), terminal.columns - 1)};
    Tally tally;
    tally.counts[Tally::done] = submitted_;
    tally.counts[Tally::pending] = total - submitted_;
    return {with_bar(tally, fmt::format("{} of {} submitted", submitted_, total), terminal)};
  };
  live_.emplace(STDERR_FILENO, draw, progress_delay);
}

void SubmitProgress::count_one() {
  const auto lock = Live::lock();
  ++submitted_;
}

}  // namespace sdirect::cli
