#include "cli/table.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/console.hpp"

namespace sdirect::cli {
namespace {

constexpr std::size_t gap = 2;
// One long cell should not push every other row apart.
constexpr std::size_t widest = 40;
constexpr std::size_t room_for_last = 34;

/// Of all but the last. A column that is left out has the width 0.
std::size_t total_of(const std::vector<std::size_t>& widths) {
  std::size_t total = 0;
  for (const std::size_t width : std::span(widths).first(widths.size() - 1))
    total += width > 0 ? width + gap : 0;
  return total;
}

void finish_line(std::string& line, std::string_view last, const Terminal& terminal,
                 std::size_t indent, Table::Overflow overflow, const Table::Emit& emit) {
  constexpr std::size_t least = 8;
  const std::size_t room = terminal.columns - std::min(indent, terminal.columns);
  if (overflow == Table::Overflow::cut) {
    emit(line.append(shortened(last, room)));
    return;
  }
  if (room < least) {
    emit(line);
    indent = gap;
    line.assign(indent, ' ');
  }
  for (const std::string_view piece :
       wrapped(last, terminal.columns - std::min(indent, terminal.columns))) {
    emit(line.append(piece));
    line.assign(indent, ' ');
  }
}

}  // namespace

Table::Table(std::span<const Column> columns) : columns_(columns), widths_(columns.size()) {
  std::vector<std::string_view> titles;
  titles.reserve(columns.size());
  for (const Column& column : columns) titles.push_back(column.title);
  if (!titles.front().empty()) add(titles, Tone::heading);
}

void Table::add_cell(std::size_t column, std::string_view cell) {
  const std::size_t start = text_.size();
  std::size_t width = cell.size();
  if (is_plain_ascii(cell)) {
    text_ += cell;
  } else {
    text_ += printable(cell);
    width = width_of(std::string_view(text_).substr(start));
  }
  cells_.push_back(
      {static_cast<std::uint32_t>(text_.size() - start), static_cast<std::uint32_t>(width)});
  widths_[column] = std::max(widths_[column], width);
}

void Table::add(std::span<const std::string_view> cells, Tone tone) {
  for (std::size_t column = 0; column < columns_.size(); ++column)
    add_cell(column, cells[column].empty() ? "-" : cells[column]);
  rows_.push_back({tone});
}

void Table::add_like_last(std::string_view first) {
  add_cell(0, first);
  rows_.push_back({rows_.back().tone, true});
}

std::vector<std::size_t> Table::widths_for(const std::optional<Terminal>& terminal) const {
  std::vector<std::size_t> widths = widths_;
  const std::size_t wanted =
      std::min(widths.back(), terminal ? std::max(room_for_last, terminal->columns / 2) : 0);
  const auto exceeds = [&](std::size_t last) {
    return terminal && total_of(widths) + last > terminal->columns;
  };
  const auto shrink_to = [&](std::size_t least, std::size_t last) {
    for (std::size_t cap = terminal ? terminal->columns : 0; cap >= least && exceeds(last); --cap) {
      for (std::size_t at = 0; at < widths.size(); ++at) {
        if (columns_[at].shrinks)
          widths[at] = std::min(widths[at], std::max(cap, columns_[at].title.size()));
      }
    }
  };
  if (!terminal) {
    for (std::size_t& width : widths) width = std::min(width, widest);
  }
  shrink_to(24, wanted);
  const std::size_t needed = std::min(wanted, room_for_last);
  shrink_to(12, needed);
  for (auto spare = std::ranges::max(columns_, {}, &Column::spare).spare;
       spare > 0 && exceeds(needed); --spare) {
    for (std::size_t at = 0; at < widths.size(); ++at) {
      if (columns_[at].spare == spare) widths[at] = 0;
    }
  }
  shrink_to(8, needed);
  return widths;
}

std::size_t Table::least_width() const { return total_of(widths_for(Terminal{.columns = 8})); }

void Table::render(const std::optional<Terminal>& terminal, Overflow overflow,
                   const Emit& emit) const {
  const std::vector<std::size_t> widths = widths_for(terminal);
  std::string_view unread = text_;
  auto cell = cells_.begin();
  const auto next_text = [&] {
    const std::string_view text = unread.substr(0, cell->bytes);
    unread.remove_prefix(cell++->bytes);
    return text;
  };
  const auto append_cell = [&](std::string& line, std::size_t column, Tone tone) {
    std::size_t width = cell->width;
    const std::string_view text = next_text();
    if (widths[column] == 0) return;
    if (terminal) {
      const std::string shown = shortened(text, widths[column]);
      width = width_of(shown);
      line += terminal->paint(shown,
                              columns_[column].toned && tone != Tone::heading ? tone : Tone::plain);
    } else {
      line += text;
    }
    line.append(widths[column] - std::min(width, widths[column]) + gap, ' ');
  };
  std::string line;
  std::string middle;
  std::string_view last;
  for (const auto [tone, repeats] : rows_) {
    line.clear();
    append_cell(line, 0, tone);
    if (!repeats) {
      middle.clear();
      for (std::size_t at = 1; at + 1 < columns_.size(); ++at) append_cell(middle, at, tone);
      last = next_text();
    }
    line += middle;
    if (terminal) {
      finish_line(line, last, *terminal, total_of(widths), overflow, emit);
    } else {
      emit(line.append(last));
    }
  }
}

void Table::print() const {
  if (rows_.empty() || rows_.back().tone == Tone::heading) return;
  render(Terminal::of(STDOUT_FILENO), Overflow::wrap, cli::print);
}

}  // namespace sdirect::cli
