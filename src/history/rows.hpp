#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/record.hpp"

namespace sdirect::history {

/// What sacct is asked to print.
struct RowFormat {
  /// Ends every field. sacct escapes nothing, so this must be text that no job can have chosen.
  std::string delimiter;
  /// sacct's, such as 2411. It decides which columns there are.
  int release = 0;

  /// The value of sacct's --format.
  [[nodiscard]] std::string columns() const;
};

/// One attempt of a job, a task or a component.
struct Row {
  Record record;
  /// Slurm's word for how the attempt ended, which may be none of the base states.
  std::string state;
  /// Slurm's number for it; also set for the tasks that share a row.
  std::uint32_t raw_id = 0;
  std::optional<std::uint32_t> canceller;
};

/// Reads sacct's output, and folds each step into its job's row. Throws Error if any of it cannot
/// be read.
std::vector<Row> read_rows(std::string_view text, const RowFormat& format);

}  // namespace sdirect::history
