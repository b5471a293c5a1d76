#include "slurm/clusters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "slurm/api.hpp"
#include "slurm/database.hpp"
#include "slurm/failure.hpp"
#include "slurm/site.hpp"

namespace sdirect::slurm {
namespace {

/// Each pointer shares the list that its record came in.
using Directory = std::map<std::string, std::shared_ptr<slurmdb_cluster_rec_t>>;

Directory& ready_clusters() {
  static auto& clusters = *new Directory;
  return clusters;
}

Directory load_directory(std::string purpose) {
  slurmdb_cluster_cond_t everything;
  slurmdb_init_cluster_cond(&everything, false);
  const std::shared_ptr<List> rows =
      Database(std::move(purpose)).get(slurmdb_clusters_get, everything);
  Directory directory;
  for (auto* row : items_of<slurmdb_cluster_rec_t>(rows.get())) {
    directory[text_of(row->name)] = {rows, row};
  }
  return directory;
}

Directory::value_type look_up(const std::string& name) {
  const Directory directory = load_directory("look up cluster " + name);
  const auto found = directory.find(name);
  if (found == directory.end()) {
    std::vector<std::string> names;
    for (const auto& entry : directory) names.push_back(entry.first);
    throw Error(ErrorKind::unknown_cluster,
                fmt::format("there is no cluster {}: accounting knows {}", quote(name),
                            fmt::join(names, ", ")));
  }
  return *found;
}

slurmdb_cluster_rec_t* find_cluster(const std::string& name) {
  Directory& ready = ready_clusters();
  if (const auto known = ready.find(name); known != ready.end()) return known->second.get();
  const Directory::value_type found = look_up(name);
  if (slurmdb_setup_cluster_rec(found.second.get()) != SLURM_SUCCESS) {
    throw Unreachable(
        ErrorKind::unreachable,
        fmt::format("cannot reach the controller of {}: accounting has no address for it", name));
  }
  return ready.insert(found).first->second.get();
}

std::vector<std::string> known_clusters(bool registered) {
  std::vector<std::string> names;
  for (const auto& [name, cluster] : load_directory("list the clusters")) {
    if ((cluster->control_port != 0) == registered) names.push_back(name);
  }
  return names;
}

}  // namespace

SelectedCluster::SelectedCluster(const std::string& name) {
  // The local cluster needs no accounting, and keeps its backup controllers.
  working_cluster_rec = name == site().cluster ? nullptr : find_cluster(name);
}

SelectedCluster::~SelectedCluster() { working_cluster_rec = nullptr; }

void require_cluster(const std::string& name) {
  if (name != site().cluster) pass_gate(no_cluster, Access::read, {}, [&] { look_up(name); });
}

void forget_cluster_address(const std::string& name) { ready_clusters().erase(name); }

std::vector<std::string> federation_of(const std::string& cluster, const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster] {
    Owned<void, slurm_destroy_federation_rec> reply;
    if (slurm_load_federation(Receive(reply)) != SLURM_SUCCESS) {
      Failure::last().raise("read the federation", cluster);
    }
    std::vector<std::string> names;
    if (!reply) return names;
    List* members = static_cast<slurmdb_federation_rec_t*>(reply.get())->cluster_list;
    for (const auto* member : items_of<slurmdb_cluster_rec_t>(members)) {
      names.push_back(text_of(member->name));
    }
    return names;
  });
}

std::vector<std::string> clusters_without_address(const Limit& limit) {
  return through_gate(no_cluster, Access::read, limit, [] { return known_clusters(false); });
}

std::vector<std::string> cluster_names(const std::string& list, const Limit& limit) {
  const std::string lower = to_lower(list);
  if (lower == "all") {
    if (!site().has_accounting) return {site().cluster};
    return through_gate(no_cluster, Access::read, limit, [] { return known_clusters(true); });
  }
  std::vector<std::string> names;
  for (const std::string_view name : items(lower, ", ")) {
    if (!contains(names, name)) names.emplace_back(name);
  }
  if (names.empty()) names.push_back(site().cluster);
  return names;
}

}  // namespace sdirect::slurm
