#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/definition.hpp"
#include "sdirect/client.hpp"

namespace sdirect::cli {

namespace exit_code {
inline constexpr int error = 1;
inline constexpr int usage = 2;
inline constexpr int timed_out = 124;
inline constexpr int unknown = 125;
}  // namespace exit_code

/// The command line is wrong.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs `read`, whose BadInput is a mistake in the command line.
template <class Read>
auto as_usage(const Read& read) {
  try {
    return read();
  } catch (const BadInput& error) {
    throw UsageError(error.what());
  }
}

/// The command has printed its help, and is done.
struct HelpShown : std::exception {};

/// From here on the command's codes are its jobs', so a failure of its own ends it with 125.
void reserve_exit_codes();

void print_version();

/// A client whose notices go to standard error.
Client make_client(std::string clusters);

/// The jobs that the operands name; "-" stands for standard input. Throws UsageError.
std::vector<JobId> read_jobs(Arguments operands);

/// The lines of a table or a format: an array's tasks, where it has them, stand in its place.
std::vector<const JobStatus*> lines_of(const std::vector<JobStatus>& statuses);

/// The one job that they name. Throws UsageError.
JobId read_one_job(Arguments operands);

/// The message, and the first time for each kind of error, what to do next.
std::string with_advice(const JobError& error);

/// Says on standard error what went wrong with a job.
void complain(const JobId& job, const JobError& error);

}  // namespace sdirect::cli
