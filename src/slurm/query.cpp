#include "slurm/query.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "model/text.hpp"
#include "slurm/clusters.hpp"
#include "slurm/configuration.hpp"
#include "slurm/decode.hpp"
#include "slurm/failure.hpp"
#include "slurm/site.hpp"

namespace sdirect::slurm {
namespace {

// Without SHOW_LOCAL each call first asks about federations, a second request. Without SHOW_ALL a
// listing omits jobs in hidden partitions, even the caller's own.
constexpr std::uint16_t usual_flags = SHOW_ALL | SHOW_LOCAL;

std::span<slurm_job_info_t> records_of(const OwnedJobs& jobs) {
  if (!jobs) return {};
  return {jobs->job_array, jobs->record_count};
}

OwnedJobs request_job(const std::string& cluster, std::uint32_t id, std::uint16_t flags) {
  OwnedJobs jobs;
  if (slurm_load_job(Receive(jobs), job_argument(id), flags) != SLURM_SUCCESS) {
    const Failure failure = Failure::last();
    if (failure.code != ESLURM_INVALID_JOB_ID) failure.raise("read the job", cluster);
  }
  return jobs;
}

Snapshot decode_reply(const std::string& cluster, const OwnedJobs& jobs,
                      const std::unordered_set<std::uint32_t>& wanted = {}) {
  confirm_cluster(records_of(jobs).empty() ? nullptr : records_of(jobs).front().cluster);
  Snapshot snapshot;
  if (!jobs) return snapshot;
  snapshot.time = std::chrono::sys_seconds(std::chrono::seconds(jobs->last_update));
  snapshot.size = jobs->record_count;
  if (wanted.empty()) snapshot.records.reserve(jobs->record_count);
  Decoder decoder(cluster);
  for (const slurm_job_info_t& job : records_of(jobs)) {
    if (wanted.empty() || wanted.contains(job_number(job)) || wanted.contains(family_number(job))) {
      snapshot.records.push_back(decoder.decode(job));
    }
  }
  return snapshot;
}

void close_stream(FILE* stream) { static_cast<void>(std::fclose(stream)); }

}  // namespace

Snapshot load_job(const std::string& cluster, std::uint32_t id, const Limit& limit) {
  return through_gate(cluster, Access::checked_read, limit,
                      [=] { return decode_reply(cluster, request_job(cluster, id, usual_flags)); });
}

Snapshot load_jobs(const std::string& cluster, JobFilter filter, const Limit& limit) {
  return through_gate(cluster, Access::checked_read, limit, [cluster, filter = std::move(filter)] {
    OwnedJobs jobs;
    const int result = filter.owner ? slurm_load_job_user(Receive(jobs), *filter.owner, usual_flags)
                                    : slurm_load_jobs(0, Receive(jobs), usual_flags);
    if (result != SLURM_SUCCESS) Failure::last().raise("list jobs", cluster);
    return decode_reply(cluster, jobs, filter.ids);
  });
}

Snapshot load_job_with_allocation(const std::string& cluster, std::uint32_t id,
                                  const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [=] {
    return decode_reply(cluster, request_job(cluster, id, usual_flags | SHOW_DETAIL));
  });
}

bool has_stamps(const std::string& cluster) {
  // libslurm sends this request to the local cluster, whichever is selected.
  return SDIRECT_SLURM_SINCE(24, 5) && cluster == site().cluster;
}

Stamps load_stamps(const std::string& cluster, std::vector<std::uint32_t> ids, const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster, ids = std::move(ids)] {
    Stamps stamps;
#if SDIRECT_SLURM_SINCE(24, 5)
    std::vector<slurm_selected_step_t> wanted(ids.size());
    for (std::size_t at = 0; at < ids.size(); ++at) {
      wanted[at].array_task_id = wanted[at].het_job_offset = NO_VAL;
      wanted[at].step_id = whole_job(ids[at]);
    }
    Owned<job_state_response_msg_t, slurm_free_job_state_response_msg> reply;
    const int result =
        slurm_load_job_state(static_cast<int>(wanted.size()), wanted.data(), Receive(reply));
    // A refusal's code is left out of errno.
    if (result > 0) errno = result;
    if (result != SLURM_SUCCESS) Failure::last().raise("read the jobs' states", cluster);
    if (!reply) return stamps;
    stamps.reserve(reply->jobs_count);
    for (const job_state_response_job_t& job : std::span(reply->jobs, reply->jobs_count)) {
      const std::uint32_t family = std::max(job.array_job_id, job.het_job_id);
      stamps[family != 0 ? family : job.job_id] +=
          stamp_of(job.job_id, job.state, job.array_task_id_bitmap);
    }
#endif
    return stamps;
  });
}

std::string load_machine_name(const std::string& cluster, const std::string& node) {
  return through_gate(cluster, Access::read, {}, [&] {
    Owned<node_info_msg_t, slurm_free_node_info_msg> reply;
    if (slurm_load_node_single(Receive(reply), borrow(node), usual_flags) != SLURM_SUCCESS)
      Failure::last().raise("read the node " + node, cluster);
    if (!reply || reply->record_count == 0) return std::string();
    return std::string(cut(view_of(reply->node_array->node_hostname), '.').head);
  });
}

std::string load_script(const std::string& cluster, std::uint32_t id, const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [=] {
    std::string script;
    cookie_io_functions_t append{};
    append.write = [](void* into, const char* text, std::size_t size) {
      static_cast<std::string*>(into)->append(text, size);
      return static_cast<ssize_t>(size);
    };
    Owned<FILE, close_stream> stream(fopencookie(&script, "w", append));
    if (!stream || slurm_job_batch_script(stream.get(), job_argument(id)) != SLURM_SUCCESS) {
      Failure::last().raise("read the job's script", cluster);
    }
    stream.reset();
    return script;
  });
}

std::optional<Backlog> load_backlog(const std::string& cluster, const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster]() -> std::optional<Backlog> {
    stats_info_request_msg_t request{};
    request.command_id = STAT_COMMAND_GET;
    Owned<stats_info_response_msg_t, slurm_free_stats_response_msg> reply;
    if (slurm_get_statistics(Receive(reply), &request) != SLURM_SUCCESS) {
      // A site may keep them from its users.
      if (const Failure failure = Failure::last(); failure.in_transport())
        failure.raise("read the statistics", cluster);
    }
    if (!reply || reply->dbd_agent_queue_size == 0) return std::nullopt;
    return Backlog{
        std::chrono::sys_seconds(std::chrono::seconds(load_configuration(cluster)->boot_time))};
  });
}

}  // namespace sdirect::slurm
