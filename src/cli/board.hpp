#pragma once

#include <deque>
#include <map>

#include "cli/job_table.hpp"
#include "cli/progress.hpp"

namespace sdirect::cli {

/// The live view of `watch`: as many jobs as fit, above a bar for all of them.
class Board {
 public:
  void apply(std::span<const JobChange> changes);
  [[nodiscard]] Lines draw(const Terminal& terminal) const;

 private:
  struct Entry {
    JobRow row;
    Tally share;
  };

  [[nodiscard]] std::vector<const JobRow*> most_telling(std::size_t room) const;

  /// By position.
  std::map<std::size_t, Entry> entries_;
  /// Positions, oldest first, and whether each went wrong. Only the latest keep their rows.
  std::deque<std::pair<std::size_t, bool>> ended_;
  std::size_t dropped_ = 0;
  Tally total_;
};

}  // namespace sdirect::cli
