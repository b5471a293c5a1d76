#include "cli/board.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/text.hpp"

namespace sdirect::cli {
namespace {

constexpr std::size_t most_ended_rows = 20'000;

bool has_ended(const JobRow& row) { return row.tone == Tone::good || row.tone == Tone::bad; }

}  // namespace

void Board::apply(std::span<const JobChange> changes) {
  for (const auto& [position, status] : changes) {
    const auto known = entries_.find(position);
    const Entry entry{JobRow(status), Tally::of(status)};
    total_.replace(known != entries_.end() ? known->second.share : Tally(), entry.share);
    if (known != entries_.end() && has_ended(known->second.row))
      std::erase(ended_, std::pair(position, known->second.row.tone == Tone::bad));
    entries_.insert_or_assign(position, entry);
    if (has_ended(entry.row)) ended_.emplace_back(position, entry.row.tone == Tone::bad);
  }
  for (; ended_.size() > most_ended_rows; ended_.pop_front())
    dropped_ += entries_.erase(ended_.front().first);
}

/// The latest failures first, then what runs, what waits, and the rest that have ended.
std::vector<const JobRow*> Board::most_telling(std::size_t room) const {
  std::map<std::size_t, const JobRow*> chosen;
  const auto take_ended = [&](std::size_t up_to, bool only_failed) {
    for (auto next = ended_.rbegin(); next != ended_.rend() && chosen.size() < up_to; ++next) {
      const auto [position, failed] = *next;
      if (failed || !only_failed) chosen.emplace(position, &entries_.at(position).row);
    }
  };
  take_ended(room / 4, true);
  for (const Tone tone : {Tone::busy, Tone::waiting}) {
    for (auto entry = entries_.begin(); entry != entries_.end() && chosen.size() < room; ++entry) {
      if (entry->second.row.tone == tone) chosen.emplace(entry->first, &entry->second.row);
    }
  }
  take_ended(room, false);
  std::vector<const JobRow*> rows;
  rows.reserve(chosen.size());
  for (const auto& [position, row] : chosen) rows.push_back(row);
  return rows;
}

Lines Board::draw(const Terminal& terminal) const {
  Terminal inner = terminal;
  inner.columns = std::max<std::size_t>(terminal.columns, 2) - 1;
  if (entries_.empty()) return {shortened("no jobs so far", inner.columns)};
  // The heading, the count of the rest, the bar, and a line for the shell.
  constexpr std::size_t other_lines = 4;
  const auto rows = most_telling(terminal.rows - std::min(terminal.rows, other_lines));
  Table table(job_columns);
  for (const JobRow* row : rows) row->add_to(table);
  Lines lines;
  if (!rows.empty() && table.least_width() < inner.columns) {
    for (const Table::Overflow overflow : {Table::Overflow::wrap, Table::Overflow::cut}) {
      lines.clear();
      table.render(inner, overflow, [&](std::string_view line) { lines.emplace_back(line); });
      if (lines.size() + other_lines - 1 <= terminal.rows) break;
    }
    if (const std::size_t rest = entries_.size() + dropped_ - rows.size(); rest > 0)
      lines.push_back(shortened(fmt::format("and {} more", rest), inner.columns));
  }
  lines.push_back(total_.line(terminal));
  return lines;
}

}  // namespace sdirect::cli
