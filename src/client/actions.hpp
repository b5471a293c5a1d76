#pragma once

#include <functional>
#include <map>
#include <string>

#include "client/session.hpp"
#include "model/error.hpp"
#include "sdirect/control.hpp"

namespace sdirect {

/// Turns the failures of a series of actions into results.
class Attempts {
 public:
  /// Skips the action if the result has an error already.
  void run(ActionResult& result, const std::function<void()>& action) {
    // Each further job on a silent cluster would cost another time-out.
    if (const auto silent = silent_.find(result.job.cluster); silent != silent_.end())
      result.error = silent->second;
    if (result.error) return;
    try {
      action();
    } catch (const Unreachable& error) {
      result.error = silent_.emplace(result.job.cluster, as_job_error(error)).first->second;
    } catch (const Error& error) {
      result.error = as_job_error(error);
    }
  }

 private:
  std::map<std::string, JobError> silent_;
};

}  // namespace sdirect
