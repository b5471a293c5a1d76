#include "slurm/limits.hpp"

#include <fmt/format.h>

#include <span>

#include "slurm/api.hpp"
#include "slurm/failure.hpp"

namespace sdirect::slurm {
namespace {

using OwnedLimits = Owned<assoc_mgr_info_msg_t, slurm_free_assoc_mgr_info_msg>;
using Used = std::map<std::string, std::uint64_t>;
using enum Measure;

/// Collects the limits that one holder has set.
class Collector {
 public:
  explicit Collector(std::string holder, std::span<char*> resources = {})
      : holder_(std::move(holder)), resources_(resources) {}

  void add(Per per, const char* resource, std::uint64_t limit, Used used = {}) {
    if (limit < NO_VAL) found_.push_back({holder_, per, amount, resource, limit, std::move(used)});
  }

  /// `limits` has a place for each of the cluster's resources. `used` gives what is used of one.
  void add_each(Per per, Measure measure, const std::uint64_t* limits,
                const std::function<Used(std::size_t)>& used = {}) {
    for (std::size_t at = 0; limits != nullptr && at < resources_.size(); ++at) {
      if (limits[at] >= NO_VAL64) continue;
      found_.push_back(
          {holder_, per, measure, text_of(resources_[at]), limits[at], used ? used(at) : Used()});
    }
  }

  /// What a QOS and an association name alike.
  template <class Record>
  void add_group(const Record& record, std::uint32_t running_jobs) {
    const auto& usage = *record.usage;
    const auto in = [](const auto* amounts, unsigned divisor) {
      return [=](std::size_t at) {
        return Used{
            {"", amounts != nullptr ? static_cast<std::uint64_t>(amounts[at]) / divisor : 0}};
      };
    };
    add(Per::job, "time", record.max_wall_pj);
    add(Per::group, "jobs", record.grp_jobs, {{"", running_jobs}});
    add(Per::group, "time", record.grp_wall,
        {{"", static_cast<std::uint64_t>(usage.grp_used_wall / 60)}});
    add_each(Per::node, amount, record.max_tres_pn_ctld);
    add_each(Per::group, amount, record.grp_tres_ctld, in(usage.grp_used_tres, 1));
    add_each(Per::group, running_minutes, record.grp_tres_run_mins_ctld,
             in(usage.grp_used_tres_run_secs, 60));
    add_each(Per::group, minutes, record.grp_tres_mins_ctld, [&](std::size_t at) {
      return Used{{"", in(usage.usage_tres_raw, 60)(at)[""] +
                           in(usage.grp_used_tres_run_secs, 60)(at)[""]}};
    });
  }

  /// A QOS's limits for each user, or for each account.
  void add_shares(Per per, List* usage, std::uint32_t jobs, const std::uint64_t* amounts,
                  const std::uint64_t* minutes_running) {
    const auto by_share = [&](const auto& read) {
      Used used;
      for (const auto* share : items_of<slurmdb_used_limits_t>(usage))
        used[per == Per::user ? std::to_string(share->uid) : text_of(share->acct)] = read(*share);
      return used;
    };
    if (jobs < NO_VAL)
      add(per, "jobs", jobs, by_share([](const auto& share) { return share.jobs; }));
    add_each(per, amount, amounts, [&](std::size_t at) {
      return by_share([at](const auto& share) { return share.tres[at]; });
    });
    add_each(per, running_minutes, minutes_running, [&](std::size_t at) {
      return by_share([at](const auto& share) {
        if constexpr (requires { share.tres_run_secs; }) {
          return share.tres_run_secs[at] / 60;
        } else {
          return share.tres_run_mins[at];
        }
      });
    });
  }

  Allowances take() { return std::move(found_); }

 private:
  std::string holder_;
  std::span<char*> resources_;
  Allowances found_;
};

OwnedLimits request_limits(const std::string& cluster, std::uint32_t flags, List* users) {
  assoc_mgr_info_request_msg_t request{};
  request.flags = flags;
  request.user_list = users;
  OwnedLimits reply;
  if (slurm_load_assoc_mgr_info(&request, Receive(reply)) != SLURM_SUCCESS)
    Failure::last().raise("read the limits", cluster);
  return reply;
}

Allowances allowances_of(const partition_info_t& partition) {
  Collector limits("partition " + text_of(partition.name));
  limits.add(Per::job, "time", partition.max_time);
  limits.add(Per::job, "node", std::min(partition.max_nodes, partition.total_nodes));
  limits.add(Per::job_at_least, "node", partition.min_nodes);
  limits.add(Per::job, "cpu", partition.total_cpus);
  limits.add(Per::node, "cpu", partition.max_cpus_per_node);
  if (const std::uint64_t memory = partition.max_mem_per_cpu; memory != 0)
    limits.add((memory & MEM_PER_CPU) != 0 ? Per::cpu : Per::node, "mem", memory & ~MEM_PER_CPU);
  return limits.take();
}

Allowances allowances_of(const slurmdb_qos_rec_t& qos, std::span<char*> resources) {
  Collector limits("QOS " + text_of(qos.name), resources);
  limits.add_group(qos, qos.usage->grp_used_jobs);
  limits.add_each(Per::job, amount, qos.max_tres_pj_ctld);
  limits.add_each(Per::job, minutes, qos.max_tres_mins_pj_ctld);
  limits.add_each(Per::job_at_least, amount, qos.min_tres_pj_ctld);
  limits.add_shares(Per::user, qos.usage->user_limit_list, qos.max_jobs_pu, qos.max_tres_pu_ctld,
                    qos.max_tres_run_mins_pu_ctld);
  limits.add_shares(Per::account, qos.usage->acct_limit_list, qos.max_jobs_pa, qos.max_tres_pa_ctld,
                    qos.max_tres_run_mins_pa_ctld);
  return limits.take();
}

Allowances allowances_of(const slurmdb_assoc_rec_t& association, std::span<char*> resources) {
  const std::string account = "account " + text_of(association.acct);
  const bool of_user = !view_of(association.user).empty();
  Collector limits(of_user ? fmt::format("{}'s share of {}", association.user, account) : account,
                   resources);
  const std::uint32_t running = association.usage->used_jobs;
  // On an account, this one is only what its users inherit.
  if (of_user) limits.add(Per::group, "jobs", association.max_jobs, {{"", running}});
  limits.add_group(association, running);
  limits.add_each(Per::job, amount, association.max_tres_ctld);
  limits.add_each(Per::job, minutes, association.max_tres_mins_ctld);
  return limits.take();
}

}  // namespace

std::map<std::string, PartitionLimits> load_partition_limits(const std::string& cluster,
                                                             const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster] {
    Owned<partition_info_msg_t, slurm_free_partition_info_msg> reply;
    if (slurm_load_partitions(0, Receive(reply), SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
      Failure::last().raise("read the partitions", cluster);
    std::map<std::string, PartitionLimits> found;
    if (!reply) return found;
    for (const partition_info_t& partition : std::span(reply->partition_array, reply->record_count))
      found[text_of(partition.name)] = {text_of(partition.qos_char), allowances_of(partition)};
    return found;
  });
}

std::map<std::string, Allowances> load_qos_limits(const std::string& cluster, const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster] {
    const OwnedLimits reply = request_limits(cluster, ASSOC_MGR_INFO_FLAG_QOS, nullptr);
    std::map<std::string, Allowances> found;
    for (const auto* qos : items_of<slurmdb_qos_rec_t>(reply ? reply->qos_list : nullptr)) {
      if (qos->usage != nullptr)
        found[text_of(qos->name)] = allowances_of(*qos, {reply->tres_names, reply->tres_cnt});
    }
    return found;
  });
}

std::map<std::uint32_t, AssociationLimits> load_association_limits(const std::string& cluster,
                                                                   const std::string& user,
                                                                   const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster, user] {
    const OwnedList users(slurm_list_create(nullptr));
    slurm_list_append(users.get(), borrow(user));
    const OwnedLimits reply = request_limits(cluster, ASSOC_MGR_INFO_FLAG_ASSOC, users.get());
    std::map<std::uint32_t, AssociationLimits> found;
    for (const auto* each : items_of<slurmdb_assoc_rec_t>(reply ? reply->assoc_list : nullptr)) {
      if (each->usage != nullptr)
        found[each->id] = {each->parent_id,
                           allowances_of(*each, {reply->tres_names, reply->tres_cnt})};
    }
    return found;
  });
}

}  // namespace sdirect::slurm
