#pragma once

#include <string>
#include <vector>

#include "request/plan.hpp"
#include "slurm/api.hpp"

namespace sdirect::slurm {

/// A plan as libslurm takes it. It points into the plan, which must outlive it.
class Descriptors {
 public:
  explicit Descriptors(const Plan& plan);
  Descriptors(const Descriptors&) = delete;
  Descriptors& operator=(const Descriptors&) = delete;
  ~Descriptors() = default;

  /// One for each component.
  std::vector<job_desc_msg_t> jobs;

 private:
  std::vector<std::string> variables_;
  std::vector<char*> environment_;
  std::vector<char*> command_;
};

}  // namespace sdirect::slurm
