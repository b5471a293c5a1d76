#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/measure.hpp"

namespace bench {

// Each runs in a folder that has job.sh.

void ending();
void one_status();
void submitting();
void cancelling();
void long_queue();
void watching();
void large_array();
void many_nodes();
void large_log();
void growth();

inline const std::string bare = "bare";

inline std::string script_lines(std::size_t count) {
  std::string lines;
  for (std::size_t line = 0; line < count; ++line) lines += "job.sh\n";
  return lines;
}

inline lab::Words hold_jobs(std::size_t count) {
  return lab::sh("sdirect submit --parsable -H --each -", script_lines(count),
                 std::chrono::seconds(900))
      .lines();
}

}  // namespace bench
