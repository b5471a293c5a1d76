#include "slurm/clusters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "slurm/address.hpp"
#include "slurm/api.hpp"
#include "slurm/database.hpp"
#include "slurm/failure.hpp"
#include "slurm/site.hpp"

namespace sdirect::slurm {
namespace {

/// Each pointer shares the list that its record came in.
using Directory = std::map<std::string, std::shared_ptr<slurmdb_cluster_rec_t>>;

struct Ready {
  std::shared_ptr<slurmdb_cluster_rec_t> record;
  Address address;
};

std::map<std::string, Ready>& ready_clusters() {
  static auto& clusters = *new std::map<std::string, Ready>;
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

const Ready& find_cluster(const std::string& name) {
  auto& ready = ready_clusters();
  if (const auto known = ready.find(name); known != ready.end()) return known->second;
  const std::shared_ptr<slurmdb_cluster_rec_t> record = look_up(name).second;
  const Address address = Address::of(*record);
  address.remember(name);
  if (slurmdb_setup_cluster_rec(record.get()) != SLURM_SUCCESS) {
    throw Unreachable(
        ErrorKind::unreachable,
        fmt::format("cannot reach the controller of {}: accounting has no address for it", name));
  }
  return ready[name] = {record, address};
}

/// Points libslurm at a cluster for a scope.
class Selection {
 public:
  explicit Selection(slurmdb_cluster_rec_t* cluster)
      : before_(std::exchange(working_cluster_rec, cluster)) {}
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;
  ~Selection() { working_cluster_rec = before_; }

 private:
  slurmdb_cluster_rec_t* before_;
};

/// A call to a remembered address.
struct Trial {
  struct Moved : std::exception {};

  /// Throws Moved unless accounting has the same address.
  void check() {
    if (std::exchange(checked, true)) return;
    const Selection none(nullptr);
    if (find_cluster(name).address != address) throw Moved();
  }

  std::string name;
  Address address;
  bool checked = false;
};

/// The gate guards it.
Trial* trial = nullptr;

/// False if the call is still to be made.
bool call_remembered(const std::string& name, const std::function<void()>& call) {
  const std::optional<Address> address = Address::recall(name);
  if (!address) return false;
  Trial attempt{name, *address};
  slurmdb_cluster_rec_t record{};
  record.name = borrow(name);
  address->fill_in(record);
  if (slurmdb_setup_cluster_rec(&record) != SLURM_SUCCESS) return false;
  const Selection selection(&record);
  trial = &attempt;
  const std::shared_ptr<void> ends_trial(nullptr, [](void*) { trial = nullptr; });
  try {
    try {
      call();
    } catch (const Error&) {
      attempt.check();
      throw;
    }
  } catch (const Trial::Moved&) {
    return false;
  }
  return true;
}

std::vector<std::string> known_clusters(bool registered) {
  std::vector<std::string> names;
  for (const auto& [name, cluster] : load_directory("list the clusters")) {
    if ((cluster->control_port != 0) == registered) names.push_back(name);
  }
  return names;
}

}  // namespace

void call_on_cluster(const std::string& name, bool may_remember,
                     const std::function<void()>& call) {
  // The local cluster needs no accounting, and keeps its backup controllers.
  const bool local = name == site().cluster;
  if (!local && may_remember && !ready_clusters().contains(name) && call_remembered(name, call))
    return;
  const Selection selection(local ? nullptr : find_cluster(name).record.get());
  call();
}

void confirm_cluster(const char* name_in_reply) {
  if (trial == nullptr) return;
  if (name_in_reply == nullptr) {
    trial->check();
  } else if (to_lower(name_in_reply) != trial->name) {
    throw Trial::Moved();
  }
}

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
