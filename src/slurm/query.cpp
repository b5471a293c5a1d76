#include "slurm/query.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>

#include "slurm/database.hpp"
#include "slurm/decode.hpp"
#include "slurm/failure.hpp"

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
  Snapshot snapshot;
  if (!jobs) return snapshot;
  snapshot.time = std::chrono::sys_seconds(std::chrono::seconds(jobs->last_update));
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
  return through_gate(cluster, Access::read, limit,
                      [=] { return decode_reply(cluster, request_job(cluster, id, usual_flags)); });
}

Snapshot load_jobs(const std::string& cluster, JobFilter filter, const Limit& limit) {
  return through_gate(cluster, Access::read, limit, [cluster, filter = std::move(filter)] {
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

std::vector<std::string> load_submit_lines(const std::string& cluster, std::vector<Record> records,
                                           const Limit& limit) {
  return through_gate(no_cluster, Access::read, limit, [cluster, records = std::move(records)] {
    const OwnedList clusters(slurm_list_create(nullptr));
    const OwnedList selection(slurm_list_create(nullptr));
    slurm_list_append(clusters.get(), borrow(cluster));
    std::vector<slurm_selected_step_t> steps(records.size());
    for (std::size_t at = 0; at < records.size(); ++at) {
      steps[at].step_id = whole_job(records[at].status.job.id);
      steps[at].array_task_id = records[at].status.job.task.value_or(NO_VAL);
      steps[at].het_job_offset = NO_VAL;
      slurm_list_append(selection.get(), &steps[at]);
    }
    slurmdb_job_cond_t condition{};
    condition.cluster_list = clusters.get();
    condition.step_list = selection.get();
    condition.db_flags = SLURMDB_JOB_FLAG_NOTSET;
    condition.flags = JOBCOND_FLAG_NO_STEP | JOBCOND_FLAG_NO_TRUNC | JOBCOND_FLAG_DUP;
    const OwnedList rows =
        Database("read the array's submit line").get(slurmdb_jobs_get, condition);

    // The submit time tells the array from an older one of the same number.
    std::map<std::pair<std::uint32_t, time_t>, const char*> known;
    for (const auto* row : items_of<slurmdb_job_rec_t>(rows.get())) {
      known[{row->array_job_id, row->submit}] = row->submit_line;
    }
    std::vector<std::string> lines;
    for (const Record& record : records) {
      const auto submitted = record.status.submit_time.value_or(std::chrono::sys_seconds{});
      lines.push_back(text_of(known[{record.status.job.id, submitted.time_since_epoch().count()}]));
    }
    return lines;
  });
}

}  // namespace sdirect::slurm
