#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sdirect/error.hpp"
#include "sdirect/export.hpp"
#include "sdirect/index_set.hpp"
#include "sdirect/job_id.hpp"

namespace sdirect {

/// What came of an action on one job.
struct ActionResult {
  JobId job;
  /// Empty if all of it was done.
  std::optional<JobError> error{};
  /// After a requeue: the tasks that the controller no longer has. Only submitting them again runs
  /// them.
  IndexSet resubmit{};
};

enum class SignalTarget : std::uint8_t {
  /// The script and its children. srun passes the signal on to its steps.
  job,
  /// The script's shell alone.
  script,
  /// What srun has started, as with a plain scancel --signal.
  steps,
};

struct RequeueOptions {
  /// Only what has ended without success.
  bool failed = false;
};

/// Reads "USR1", "SIGUSR1" or "10". Throws BadInput.
SDIRECT_API int parse_signal(std::string_view text);

}  // namespace sdirect
