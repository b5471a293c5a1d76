#pragma once

#include <functional>
#include <string>
#include <vector>

#include "slurm/gate.hpp"

namespace sdirect::slurm {

/// Points libslurm at a cluster for a call. Another cluster than the local one is looked up in
/// accounting, once, unless the call `may_remember` an address that another process has found. If
/// that has changed, the call is made again. Only the gate calls this.
void call_on_cluster(const std::string& name, bool may_remember, const std::function<void()>& call);

/// Such a call must pass each reply through this, with the cluster's name if the reply has it.
void confirm_cluster(const char* name_in_reply);

/// Throws Error unless accounting knows the cluster. Its controller need not be up.
void require_cluster(const std::string& name);

/// Makes the next call look the cluster up again, as its controller may have moved. Call it
/// inside the gate.
void forget_cluster_address(const std::string& name);

/// The members of the federation that a cluster is in, if any. One request.
std::vector<std::string> federation_of(const std::string& cluster, const Limit& limit = {});

/// Those that accounting knows, but whose controllers are not connected to it. "all" omits them.
std::vector<std::string> clusters_without_address(const Limit& limit);

/// The names in "alpha,beta", each once. Only "all" asks accounting.
std::vector<std::string> cluster_names(const std::string& list, const Limit& limit = {});

}  // namespace sdirect::slurm
