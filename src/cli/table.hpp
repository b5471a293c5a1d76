#pragma once

#include <string>
#include <vector>

namespace sdirect::cli {

using Row = std::vector<std::string>;

/// Prints rows with their columns aligned. An empty cell shows as "-".
void print_table(std::vector<Row> rows);

}  // namespace sdirect::cli
