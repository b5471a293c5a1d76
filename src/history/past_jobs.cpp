#include "history/past_jobs.hpp"

#include <algorithm>
#include <map>

namespace sdirect::history {
namespace {

std::chrono::sys_seconds submit_time(const Row& row) {
  return row.record.status.submit_time.value_or(std::chrono::sys_seconds{});
}

bool may_run_again(const Row& row) {
  const JobState state = row.record.status.state;
  return row.state == "REQUEUED" || row.state == "RESIZING" || state == JobState::preempted ||
         state == JobState::node_fail || state == JobState::boot_fail;
}

/// Gathers the rows of one job. Accounting does not say whether a later row with the same number
/// is a new attempt or a new job, so it is told by how the earlier one ended.
class Gatherer {
 public:
  /// Takes the row if it belongs to this job. Rows must come in the order of their submission.
  bool take(Row& row) {
    const auto earlier = parts_.find(row.raw_id);
    if (!parts_.empty() &&
        !(earlier != parts_.end() ? continues(earlier->second, row) : is_sibling(row)))
      return false;
    submit_times_.insert(submit_time(row));
    row.record.status.restarts = 0;
    if (earlier != parts_.end()) carry_over(earlier->second, row.record.status);
    parts_.insert_or_assign(row.raw_id, std::move(row));
    return true;
  }

  PastJob result() && {
    PastJob job{{}, std::move(submit_times_)};
    const bool array =
        std::ranges::any_of(parts_, [](const auto& part) { return part.second.record.in_array(); });
    for (auto& [number, row] : parts_) {
      // An array whose last waiting tasks were cancelled by their indices leaves a row for none.
      if (array && !row.record.in_array()) row.record.unsplit.emplace();
      job.records.push_back(std::move(row.record));
    }
    return job;
  }

 private:
  static bool same_submission(const Row& one, const Row& other) {
    return one.record.owner == other.record.owner &&
           one.record.status.job.id == other.record.status.job.id &&
           one.record.submit_line == other.record.submit_line;
  }

  static bool continues(const Row& earlier, const Row& row) {
    return may_run_again(earlier) && same_submission(earlier, row);
  }

  [[nodiscard]] bool is_sibling(const Row& row) const {
    // The components of a heterogeneous job are stamped one after another.
    const std::chrono::seconds slack(row.record.status.job.component ? 1 : 0);
    return same_submission(parts_.begin()->second, row) &&
           submit_time(row) <= *submit_times_.begin() + slack;
  }

  static void carry_over(const Row& earlier, JobStatus& status) {
    const JobStatus& before = earlier.record.status;
    const bool resized = earlier.state == "RESIZING";
    status.restarts = before.restarts.value_or(0) + (resized ? 0 : 1);
    if (status.failed_node.empty()) status.failed_node = before.failed_node;
    if (!resized) return;
    status.submit_time = before.submit_time;
    status.start_time = before.start_time;
  }

  std::map<std::uint32_t, Row> parts_;
  std::set<std::chrono::sys_seconds> submit_times_;
};

}  // namespace

PastJobs sort_into_jobs(std::vector<Row> rows, const std::string& cluster,
                        const std::unordered_set<std::uint32_t>& wanted) {
  // In a federation, each cluster that did not get the job has such a row.
  std::erase_if(rows, [](const Row& row) { return row.state == "REVOKED"; });
  std::vector<Row*> in_order;
  in_order.reserve(rows.size());
  for (Row& row : rows) in_order.push_back(&row);
  std::ranges::stable_sort(in_order, {}, [](const Row* row) { return submit_time(*row); });

  std::unordered_map<std::uint32_t, std::vector<Gatherer>> gathered;
  const auto add = [&](std::uint32_t number, Row row) {
    std::vector<Gatherer>& jobs = gathered[number];
    if (jobs.empty() || !jobs.back().take(row)) jobs.emplace_back().take(row);
  };
  for (Row* row : in_order) {
    JobId& job = row->record.status.job;
    job.cluster = cluster;
    const std::uint32_t family = job.id;
    if (row->raw_id != family && wanted.contains(row->raw_id)) add(row->raw_id, *row);
    if (wanted.contains(family)) add(family, std::move(*row));
  }
  PastJobs past;
  for (auto& [number, jobs] : gathered) {
    for (Gatherer& job : jobs) past[number].push_back(std::move(job).result());
  }
  return past;
}

}  // namespace sdirect::history
