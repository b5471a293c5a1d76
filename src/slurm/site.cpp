#include "slurm/site.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "sdirect/version.hpp"
#include "slurm/api.hpp"
#include "slurm/configuration.hpp"
#include "slurm/log.hpp"
#include "slurm/start.hpp"
#include "system/variable.hpp"

namespace sdirect {

std::string version() { return SDIRECT_VERSION; }

std::string slurm_version() {
  return fmt::format("{}.{:02}.{}", SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER),
                     SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
                     SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER));
}

namespace slurm {
namespace {

ClusterFacts facts_in(const slurm_conf_t& configuration) {
  return {
      .min_job_age = std::chrono::seconds(configuration.min_job_age),
      .max_array_size = configuration.max_array_sz,
      .schedules_gpus = !text_of(configuration.select_type).ends_with("/linear") &&
                        !text_of(configuration.select_type).ends_with("/cons_res"),
      .appends_output = configuration.job_file_append != 0,
  };
}

std::optional<std::string> named_configuration() {
  const char* path = std::getenv("SLURM_CONF");
  return path != nullptr ? std::optional<std::string>(path) : std::nullopt;
}

Site start() {
  const bool named = named_configuration().has_value();
  start_libslurm();
  capture_log();
  const OwnedText usual_stack(slurm_get_extra_conf_path(borrow("plugstack.conf")));
  Site site{
      .cluster = to_lower(text_of(slurm_conf.cluster_name)),
      .has_accounting = text_of(slurm_conf.accounting_storage_type).ends_with("slurmdbd"),
      .message_timeout = std::chrono::seconds(slurm_conf.msg_timeout),
      .authentication = text_of(slurm_conf.authtype),
      .plugin_stack =
          text_of(slurm_conf.plugstack != nullptr ? slurm_conf.plugstack : usual_stack.get()),
      .configuration_file = named_configuration(),
      .origin = cache::Origin::of(text_of(slurm_conf.slurm_conf)),
      .local = facts_in(slurm_conf),
  };
  // libslurm has set it. The environment is the host program's.
  if (!named) unsetenv("SLURM_CONF");
  return site;
}

}  // namespace

const Site& site() {
  // Never destroyed: the gate's thread may still be running when the process exits.
  static const Site& started = *new Site(start());
  return started;
}

Environment with_slurm_variables(Environment environment) {
  if (const auto& file = site().configuration_file) environment["SLURM_CONF"] = *file;
  return environment;
}

std::string command_path(const std::string& name) {
  const std::string path = variable("PATH");
  for (const std::string_view folder : items(path, ":")) {
    std::string candidate = fmt::format("{}/{}", folder, name);
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return SDIRECT_SLURM_COMMANDS "/" + name;
}

int release() { return built_release; }

std::string controller_version(const std::string& cluster, const Limit& limit) {
  return through_gate(cluster, Access::write, limit,
                      [cluster] { return text_of(load_configuration(cluster)->version); });
}

ClusterFacts cluster_facts(const std::string& cluster, const Limit& limit) {
  if (cluster == site().cluster) return site().local;
  return through_gate(cluster, Access::read, limit, [cluster] {
    static auto& known = *new std::map<std::string, ClusterFacts>;
    if (const auto found = known.find(cluster); found != known.end()) return found->second;
    return known.emplace(cluster, facts_in(*load_configuration(cluster))).first->second;
  });
}

}  // namespace slurm
}  // namespace sdirect
