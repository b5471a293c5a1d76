#include "cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"

namespace sdirect::cli {

void print_table(std::vector<Row> rows) {
  // One long cell should not push every other row apart.
  constexpr std::size_t widest = 40;
  std::vector<std::size_t> widths;
  for (Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = row[column].empty() ? "-" : printable(row[column]);
      widths[column] = std::max(widths[column], std::min(row[column].size(), widest));
    }
  }
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      line += fmt::format("{:{}}  ", row[column], widths[column]);
    }
    print(line + row.back());
  }
}

}  // namespace sdirect::cli
