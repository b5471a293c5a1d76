#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "request/plan.hpp"
#include "sdirect/error.hpp"
#include "sdirect/submission.hpp"

namespace sdirect::slurm {

struct Accepted {
  std::uint32_t id = 0;
  /// The controller will call this process when the job ends.
  bool pushed = false;
  bool rate_limited = false;
  /// What the site's plugins had to say.
  std::vector<std::string> messages{};
};

/// A refusal that sbatch would wait out, such as a full queue.
struct PassingRefusal : Refused {
  using Refused::Refused;
};

/// One request. Throws Refused, Unreachable or InDoubt.
Accepted send_job(const Plan& plan, std::uint32_t mark, bool push);

/// One request for each component. Throws Refused or Unreachable.
Forecast send_trial(const Plan& plan);

/// Whether the controller's code says that an array's indices are not acceptable.
bool is_array_refusal(int code);

}  // namespace sdirect::slurm
