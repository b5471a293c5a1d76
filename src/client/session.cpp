#include "client/session.hpp"

#include "client/shared_listings.hpp"
#include "slurm/clusters.hpp"
#include "slurm/site.hpp"
#include "system/files.hpp"
#include "system/variable.hpp"

namespace sdirect {
namespace {

constexpr std::size_t largest_configuration = 1 << 20;

/// A file that a variable names must exist; the usual one need not. Gives its path if it does.
std::string add_file(Configuration& configuration, const char* naming_variable,
                     const std::string& usual, Configuration::Owner owner) {
  const std::string named = variable(naming_variable);
  const std::string& path = named.empty() ? usual : named;
  if (path.empty()) return {};
  std::optional<std::string> text;
  try {
    text = named.empty() ? read_file_if_present(path, largest_configuration)
                         : read_file(path, largest_configuration);
  } catch (const BadInput& error) {
    throw Error(ErrorKind::configuration, error.what());
  }
  if (!text) return {};
  configuration.add(*text, path, owner, host_grammar());
  return path;
}

std::string usual_user_file() {
  std::string folder = variable("XDG_CONFIG_HOME");
  if (const std::string home = variable("HOME"); folder.empty() && !home.empty()) {
    folder = home + "/.config";
  }
  return folder.empty() ? "" : folder + "/sdirect/config.toml";
}

}  // namespace

Client::Client(ClientOptions options) : session_(std::make_shared<Session>(std::move(options))) {
  if (!session_->options().max_age) slurm::site();
}

void Session::notify(const std::string& text) const {
  if (options_.on_notice) options_.on_notice(text);
}

const Configuration& Session::configuration() {
  const std::scoped_lock lock(mutex_);
  if (!configuration_) {
    Configuration files;
    files_ = {
        add_file(files, "SDIRECT_SITE_CONFIG", "/etc/sdirect.toml", Configuration::Owner::site),
        add_file(files, "SDIRECT_CONFIG", usual_user_file(), Configuration::Owner::user)};
    std::erase(files_, "");
    configuration_ = std::move(files);
  }
  return *configuration_;
}

std::vector<std::string> Session::default_clusters(const slurm::Limit& limit) const {
  if (options_.max_age && !names_clusters())
    return {SharedListings(*options_.max_age).local_cluster()};
  return slurm::cluster_names(
      options_.clusters.empty() ? variable("SLURM_CLUSTERS") : options_.clusters, limit);
}

bool Session::names_clusters() const {
  return !options_.clusters.empty() || !variable("SLURM_CLUSTERS").empty();
}

void Session::expect(const JobId& job, Expected expected) {
  const std::scoped_lock lock(mutex_);
  expected_.insert_or_assign({job.cluster, job.id}, std::move(expected));
}

std::optional<Session::Expected> Session::expected(const JobId& job) {
  const std::scoped_lock lock(mutex_);
  const auto found = expected_.find({job.cluster, job.id});
  if (found == expected_.end()) return std::nullopt;
  return found->second;
}

void Session::forget(const JobId& job) {
  const std::scoped_lock lock(mutex_);
  expected_.erase({job.cluster, job.id});
}

}  // namespace sdirect
