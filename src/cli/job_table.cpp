#include "cli/job_table.hpp"

#include "cli/text.hpp"

namespace sdirect::cli {

JobRow::JobRow(const JobStatus& status)
    : job(status.job.to_string()),
      state(status.state),
      tone(tone_of(status)),
      name(status.name),
      partition(status.partition),
      nodelist(status.nodelist),
      start(status.start_time),
      end(status.end_time),
      explanation(status.explanation()) {}

void JobRow::add_to(Table& table) const {
  std::string time;
  if (start) {
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    time = clock_time(end.value_or(now) - *start);
  }
  table.add({job, to_string(state), name, partition, nodelist, time, explanation}, tone);
}

}  // namespace sdirect::cli
