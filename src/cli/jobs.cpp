#include <array>
#include <cstdio>

#include "cli/command.hpp"
#include "cli/console.hpp"

namespace sdirect::cli {
namespace {

std::string standard_input() {
  constexpr std::size_t limit = std::size_t{64} << 20U;
  std::string text;
  std::array<char, 16384> buffer{};
  while (std::feof(stdin) == 0) {
    text.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), stdin));
    if (std::ferror(stdin) != 0) throw std::runtime_error("cannot read standard input");
    if (text.size() > limit) throw UsageError("the list of jobs is over the limit of 64 MiB");
  }
  return text;
}

}  // namespace

Client make_client(std::string clusters) {
  return Client({.clusters = std::move(clusters), .on_notice = say});
}

std::vector<JobId> read_jobs(Arguments operands) {
  std::vector<JobId> jobs;
  for (const std::string& operand : operands) {
    const std::vector<JobId> more =
        as_usage([&] { return JobId::parse_list(operand == "-" ? standard_input() : operand); });
    // As from "$job" after a submission that failed.
    if (more.empty() && operand != "-") throw UsageError("an empty argument is not a job");
    jobs.insert(jobs.end(), more.begin(), more.end());
  }
  return jobs;
}

std::vector<const JobStatus*> lines_of(const std::vector<JobStatus>& statuses) {
  std::vector<const JobStatus*> lines;
  for (const JobStatus& status : statuses) {
    if (status.tasks.empty()) lines.push_back(&status);
    for (const JobStatus& task : status.tasks) lines.push_back(&task);
  }
  return lines;
}

JobId read_one_job(Arguments operands) {
  const std::vector<JobId> jobs = read_jobs(operands);
  if (jobs.size() != 1) throw UsageError("this command takes one job");
  return jobs.front();
}

}  // namespace sdirect::cli
