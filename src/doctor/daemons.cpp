#include <fmt/format.h>

#include "doctor/examination.hpp"
#include "history/sacct.hpp"
#include "model/text.hpp"
#include "sdirect/duration.hpp"
#include "sdirect/version.hpp"
#include "slurm/clusters.hpp"
#include "slurm/failure.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"

namespace sdirect::doctor {
namespace {

/// False if this process cannot prove who it is, so that no other daemon will answer either.
bool check_cluster(Examination& exam, const std::string& cluster) {
  const slurm::Site& site = slurm::site();
  const bool local = cluster == site.cluster;
  try {
    const std::string version = slurm::controller_version(cluster, exam.limit);
    if (exam.reachable.empty()) {
      exam.report({"authentication", Health::ok,
                   fmt::format("{} accepts this host's {}", cluster, site.authentication)});
    }
    exam.reachable.push_back(cluster);
    exam.report(
        {"clusters", Health::ok, fmt::format("{} answers, and runs Slurm {}", cluster, version)});
    if (local && version.substr(0, 5) != slurm_version().substr(0, 5)) {
      exam.report(
          {"versions", Health::warning,
           fmt::format("{} runs another release than this build is for, so it may have states "
                       "and options that sdirect does not know",
                       cluster),
           "build sdirect again when this host has that release"});
    }
  } catch (const Error& error) {
    if (slurm::is_authentication_failure(error)) {
      exam.report({"authentication", Health::problem, error.what(),
                   site.authentication.ends_with("munge")
                       ? "see that munged runs on this host ('munge -n | unmunge'), with the "
                         "cluster's key, and that the clock is right"
                       : "renew this host's credentials for " + site.authentication});
      return !local;
    }
    exam.report(
        {"clusters", Health::problem, error.what(),
         error.kind() == ErrorKind::unreachable
             ? "if 'scontrol ping' fails too, slurmctld is down or a firewall is in the "
               "way: tell the administrators"
             : "name a cluster that 'sacctmgr list clusters' shows, in -M and SLURM_CLUSTERS"});
  }
  return true;
}

/// Gives the clusters that it knows.
std::vector<std::string> check_accounting(Examination& exam) {
  const slurm::Site& site = slurm::site();
  if (!site.has_accounting) {
    const auto kept = site.local.min_job_age;
    exam.report(
        {"accounting", Health::warning,
         fmt::format("there is none, so there is no history and no other cluster{}",
                     kept.count() == 0 ? ""
                                       : ", and an outcome is lost " + format_duration(kept) +
                                             " after its job's end"),
         "wait for jobs with 'sdirect wait', or ask the administrators for slurmdbd"});
    return {};
  }
  try {
    std::vector<std::string> clusters = slurm::cluster_names("all", exam.limit);
    history::load_jobs(site.cluster, {1}, {}, exam.limit);
    if (contains(exam.reachable, site.cluster) && slurm::load_backlog(site.cluster, exam.limit)) {
      exam.report({"accounting", Health::warning,
                   "the controller has records that it has not passed on",
                   "if 'DBD Agent queue size' in sdiag stays above 0, tell the administrators"});
    } else {
      exam.report({"accounting", Health::ok, "slurmdbd and sacct answer"});
    }
    for (const std::string& name : slurm::clusters_without_address(exam.limit)) {
      if (name == site.cluster || exam.session.names_clusters()) continue;
      exam.report({"clusters", Health::warning, "accounting has no address for " + name,
                   "unless it has been retired, its controller is down: tell the administrators"});
    }
    return clusters;
  } catch (const Error& error) {
    exam.report({"accounting", Health::problem, error.what(),
                 "jobs that the local controller has still work. For the rest, see that 'sacct' "
                 "works, or tell the administrators"});
    return {};
  }
}

}  // namespace

void check_daemons(Examination& exam) {
  const std::string& local = slurm::site().cluster;
  if (!check_cluster(exam, local)) return;
  std::vector<std::string> clusters = check_accounting(exam);
  try {
    if (exam.session.names_clusters()) clusters = exam.session.default_clusters(exam.limit);
  } catch (const Error&) {
    // Accounting has failed, and that has been said.
    return;
  }
  for (const std::string& cluster : clusters) {
    if (cluster != local) check_cluster(exam, cluster);
  }
}

}  // namespace sdirect::doctor
