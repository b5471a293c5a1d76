#pragma once

#include <string>
#include <vector>

#include "client/session.hpp"
#include "sdirect/doctor.hpp"

namespace sdirect::doctor {

/// What the checks share.
struct Examination {
  explicit Examination(const DoctorOptions& given)
      : options(&given), session({.clusters = given.clusters}), limit{.stop = given.stop} {}

  void report(Finding finding) {
    findings.push_back(std::move(finding));
    if (options->on_finding) options->on_finding(findings.back());
  }

  const DoctorOptions* options;
  Session session;
  slurm::Limit limit;
  std::vector<Finding> findings;
  /// sdirect's own files can be read.
  bool configured = false;
  /// The clusters whose controllers have answered.
  std::vector<std::string> reachable;
};

/// False if libslurm cannot be used at all.
bool check_installation(Examination& exam);
/// Authentication, accounting and each controller.
void check_daemons(Examination& exam);
/// The environment, the site's plugins and push.
void check_submission(Examination& exam);

}  // namespace sdirect::doctor
