#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/terminal.hpp"

namespace sdirect::cli {

struct Column {
  /// A table whose first title is empty has no heading.
  std::string_view title;
  /// On a narrow terminal it may be cut short.
  bool shrinks = false;
  /// Then the columns with the highest number are left out; with 0, never.
  unsigned spare = 0;
  /// It takes its row's tone.
  bool toned = false;
};

/// Rows with their columns aligned. The last column takes the room that is left.
class Table {
 public:
  enum class Overflow : std::uint8_t { wrap, cut };
  using Emit = std::function<void(std::string_view)>;

  explicit Table(std::span<const Column> columns);

  /// An empty cell shows as "-".
  void add(std::span<const std::string_view> cells, Tone tone = Tone::plain);
  void add(std::initializer_list<std::string_view> cells, Tone tone = Tone::plain) {
    add(std::span(cells), tone);
  }

  /// The last row again, with another first cell.
  void add_like_last(std::string_view first);

  /// What all but the last column take on the narrowest terminal.
  [[nodiscard]] std::size_t least_width() const;

  /// Without a terminal, nothing is cut.
  void render(const std::optional<Terminal>& terminal, Overflow overflow, const Emit& emit) const;
  /// On standard output, unless it has no rows.
  void print() const;

 private:
  struct Cell {
    std::uint32_t bytes;
    std::uint32_t width;
  };

  struct Row {
    Tone tone;
    /// It has only its first cell, and the rest of the row before.
    bool repeats = false;
  };

  void add_cell(std::size_t column, std::string_view cell);
  [[nodiscard]] std::vector<std::size_t> widths_for(const std::optional<Terminal>& terminal) const;

  std::span<const Column> columns_;
  /// All cells, end to end.
  std::string text_;
  std::vector<Cell> cells_;
  std::vector<Row> rows_;
  std::vector<std::size_t> widths_;
};

}  // namespace sdirect::cli
