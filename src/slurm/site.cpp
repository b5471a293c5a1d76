#include "slurm/site.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <system_error>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "sdirect/version.hpp"
#include "slurm/api.hpp"
#include "slurm/failure.hpp"
#include "slurm/log.hpp"

namespace sdirect {

std::string version() { return SDIRECT_VERSION; }

std::string slurm_version() {
  return fmt::format("{}.{:02}.{}", SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER),
                     SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
                     SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER));
}

namespace slurm {
namespace {

// libslurm would wait a minute for the file to appear, and then end the process.
void require_named_configuration() {
  const char* path = std::getenv("SLURM_CONF");
  if (path == nullptr || access(path, R_OK) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorKind::configuration,
              fmt::format("cannot read {}, which SLURM_CONF names: {}", quote(path), cause));
}

ClusterFacts facts_in(const slurm_conf_t& configuration) {
  return {
      .min_job_age = std::chrono::seconds(configuration.min_job_age),
      .max_array_size = configuration.max_array_sz,
      .schedules_gpus = !text_of(configuration.select_type).ends_with("/linear") &&
                        !text_of(configuration.select_type).ends_with("/cons_res"),
  };
}

Site start() {
  require_named_configuration();
  slurm_init(nullptr);
  capture_log();
  return {
      .cluster = to_lower(text_of(slurm_conf.cluster_name)),
      .has_accounting = text_of(slurm_conf.accounting_storage_type).ends_with("slurmdbd"),
      .local = facts_in(slurm_conf),
  };
}

}  // namespace

const Site& site() {
  // Never destroyed: the gate's thread may still be running when the process exits.
  static const Site& started = *new Site(start());
  return started;
}

ClusterFacts cluster_facts(const std::string& cluster, const Limit& limit) {
  if (cluster == site().cluster) return site().local;
  return through_gate(cluster, Access::read, limit, [cluster] {
    static auto& known = *new std::map<std::string, ClusterFacts>;
    if (const auto found = known.find(cluster); found != known.end()) return found->second;
    OwnedConfiguration configuration;
    if (slurm_load_ctl_conf(0, Receive(configuration)) != SLURM_SUCCESS) {
      Failure::last().raise("read the configuration", cluster);
    }
    return known[cluster] = facts_in(*configuration);
  });
}

}  // namespace slurm
}  // namespace sdirect
