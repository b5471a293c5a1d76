#pragma once

#include <memory>

#include "client/session.hpp"
#include "request/plan.hpp"

namespace sdirect {

/// This process and this host, as they are now. Throws Error.
Surroundings surroundings_of(Session& session);

/// Plans a request for the cluster that would start it first. Throws Error.
std::shared_ptr<Plan> plan_request(const Surroundings& surroundings, const JobRequest& request);

/// Makes the folders of a job's output files where its nodes will not, and names what is in the
/// way.
std::vector<std::string> prepare_output_folders(const Plan& plan);

}  // namespace sdirect
