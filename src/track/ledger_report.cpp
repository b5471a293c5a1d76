#include <fmt/format.h>

#include <unordered_map>

#include "model/file_pattern.hpp"
#include "model/summary.hpp"
#include "track/ledger.hpp"

namespace sdirect {
namespace {

JobStatus unknown(const JobId& job, JobError error) {
  JobStatus status;
  status.job = job;
  status.error = std::move(error);
  return status;
}

}  // namespace

/// Puts a ledger's contents together as one status.
class Ledger::Report {
 public:
  Report(const Ledger& ledger, MergeHosts merge_hosts, bool with_tasks, bool grouped)
      : ledger_(&ledger),
        family_(&ledger.family()),
        job_(&ledger.job()),
        merge_hosts_(merge_hosts),
        with_tasks_(with_tasks),
        grouped_(grouped && !job_->task) {}

  JobStatus make() {
    if (ledger_->failure_) return unknown(*job_, *ledger_->failure_);
    if (family_->outage) return unknown(*job_, *family_->outage);
    const Record* sample = family_->sample();
    if (sample == nullptr)
      return unknown(
          *job_, why_missing(fmt::format("the controller of {} has no such job", job_->cluster)));
    if (auto mismatch = ledger_->mismatch()) return not_found(std::move(*mismatch));
    if (sample->in_array()) return array();
    if (sample->status.job.component && !job_->component) return components();
    return single(family_->parts().at(key_of(*job_)));
  }

 private:
  using Part = Family::Part;

  [[nodiscard]] JobStatus not_found(std::string message) const {
    return unknown(*job_, {ErrorKind::not_found, std::move(message)});
  }

  /// Adds to the controller's side of the story what accounting said.
  [[nodiscard]] JobError why_missing(const std::string& start) const {
    const Family::History& history = family_->history();
    if (history.failure)
      return {history.failure->kind, start + ", and " + history.failure->message};
    if (!history.asked) return {ErrorKind::not_found, start};
    if (family_->sample() != nullptr)
      return {ErrorKind::incomplete, start + ", and accounting has not recorded its end"};
    if (history.behind)
      return {ErrorKind::not_found, start + ", nor has accounting so far, but it is behind"};
    return {ErrorKind::not_found, start + ", nor has accounting"};
  }

  [[nodiscard]] JobStatus purged(
      const JobId& job,
      const std::string& start = "the controller no longer has its record") const {
    JobStatus status = unknown(job, why_missing(start));
    status.finished = true;
    return status;
  }

  void fill_in(JobStatus& status, std::string_view batch_host) {
    if (merge_hosts_ == nullptr) return;
    status.stdout_path = expand_file_pattern(status.stdout_path, status, {batch_host});
    status.stderr_path = expand_file_pattern(status.stderr_path, status, {batch_host});
    if (status.nodelist.empty()) return;
    if (!family_->is_array()) {
      status.nodes = merge_hosts_({&status.nodelist, 1}).names;
      return;
    }
    const auto [hosts, added] = expanded_.try_emplace(status.nodelist);
    if (added) hosts->second = merge_hosts_({&status.nodelist, 1}).names;
    status.nodes = hosts->second;
  }

  JobStatus single(const Part& part) {
    if (family_->lost(part)) return purged(part.status.job);
    JobStatus status = part.status;
    fill_in(status, part.batch_host);
    return status;
  }

  [[nodiscard]] JobStatus whole(const Summary& summary) const {
    JobStatus status = summary.result();
    status.job = *job_;
    if (merge_hosts_ != nullptr) {
      Hosts hosts = merge_hosts_(summary.nodelists());
      status.nodes = std::move(hosts.names);
      status.nodelist = std::move(hosts.compressed);
    }
    return status;
  }

  JobStatus components() {
    Summary summary;
    std::vector<JobStatus> parts;
    for (const auto& entry : family_->parts())
      summary.add(parts.emplace_back(single(entry.second)));
    JobStatus status = whole(summary);
    status.counts.clear();
    status.raw_id = job_->id;
    status.stdout_path = parts.front().stdout_path;
    status.stderr_path = parts.front().stderr_path;
    status.components = std::move(parts);
    return status;
  }

  /// A task without a record: cancelled while it waited, unless it had time to run and be purged.
  [[nodiscard]] JobStatus absent_task(bool was_seen) const {
    if (!family_->absence_means_cancelled(was_seen)) {
      return purged(*job_, "a task has no record: it was cancelled while it waited, or purged");
    }
    const JobStatus& sibling = family_->sample()->status;
    JobStatus status;
    status.source = sibling.source;
    status.name = sibling.name;
    status.user = sibling.user;
    status.work_dir = sibling.work_dir;
    status.state = JobState::cancelled;
    status.finished = true;
    return status;
  }

  /// An entry for each run of them that no other task interrupts.
  void add_runs(const IndexSet& indices, const JobStatus& shared, const IndexSet& asked) {
    for (auto first = indices.begin(); first != indices.end();) {
      const auto last =
          std::mismatch(first, indices.end(), std::ranges::lower_bound(asked, *first), asked.end())
              .first;
      JobStatus& run = tasks_.emplace_back(shared);
      run.job = {
          .cluster = job_->cluster, .id = job_->id, .tasks = IndexSet(std::vector(first, last))};
      run.stdout_path = run.stderr_path = "";
      first = last;
    }
  }

  /// Tasks that share one status.
  void add_group(const IndexSet& indices, const JobStatus& shared, const IndexSet& asked) {
    if (indices.empty()) return;
    summary_.add(shared, indices.size());
    if (!with_tasks_ && !job_->task) return;
    if (grouped_) {
      add_runs(indices, shared, asked);
      return;
    }
    for (const std::uint32_t index : indices) {
      JobStatus& task = tasks_.emplace_back(shared);
      task.job = {.cluster = job_->cluster, .id = job_->id, .task = index};
      fill_in(task, "");
    }
  }

  void add_recorded_tasks() {
    ledger_->each_part([&](const Part& part) {
      if (with_tasks_ || job_->task) {
        summary_.add(tasks_.emplace_back(single(part)));
      } else if (family_->lost(part)) {
        summary_.add(purged(part.status.job));
      } else {
        summary_.add(part.status);
      }
    });
  }

  /// What stands for tasks whose indices are not known.
  void add_unnamed_tasks() {
    const JobStatus* rest = family_->unsplit_status();
    const std::size_t seen = family_->seen().size();
    if (const std::size_t count = family_->sample()->task_count.value_or(0); count > seen) {
      summary_.add(absent_task(false), count - seen);
    } else if (rest != nullptr && family_->unsplit().empty()) {
      summary_.add(*rest, 0);
    } else {
      JobStatus others = unknown(*job_, family_->why_no_indices);
      others.finished = true;
      summary_.add(others, 0);
    }
  }

  [[nodiscard]] JobStatus with_strangers(const IndexSet& strangers) const {
    const std::string absent =
        fmt::format("job {} has no task {}", job_->id, strangers.to_string());
    const JobError& why = family_->why_no_indices;
    JobStatus status = family_->knows_indices()
                           ? not_found(absent)
                           : unknown(*job_, {why.kind, absent + " on record: " + why.message});
    // The rest of the range must not pass for gone.
    if (ledger_->has_live_parts()) status.source = StatusSource::controller;
    return status;
  }

  JobStatus array() {
    const IndexSet asked = ledger_->asked_tasks();
    if (const IndexSet strangers = asked - family_->indices(); !strangers.empty()) {
      return with_strangers(strangers);
    }
    if (with_tasks_)
      tasks_.reserve(grouped_ ? std::min(asked.size(), family_->parts().size() + 1) : asked.size());
    add_recorded_tasks();
    if (const JobStatus* rest = family_->unsplit_status())
      add_group(asked & family_->unsplit(), *rest, asked);
    const IndexSet missing = ledger_->missing_tasks();
    add_group(missing & family_->seen(), absent_task(true), asked);
    add_group(missing - family_->seen(), absent_task(false), asked);
    if (job_->task) return std::move(tasks_.front());

    if (ledger_->lacks_indices()) add_unnamed_tasks();
    JobStatus status = whole(summary_);
    status.complete = !ledger_->lacks_indices() && !status.counts.contains(JobState::unknown);
    const auto index = [](const JobStatus& task) {
      return task.job.task ? *task.job.task : *task.job.tasks.begin();
    };
    if (!std::ranges::is_sorted(tasks_, {}, index)) std::ranges::sort(tasks_, {}, index);
    status.tasks = std::move(tasks_);
    return status;
  }

  const Ledger* ledger_;
  const Family* family_;
  const JobId* job_;
  MergeHosts merge_hosts_;
  bool with_tasks_;
  bool grouped_;
  Summary summary_;
  std::vector<JobStatus> tasks_;
  std::unordered_map<std::string, std::vector<std::string>> expanded_;
};

JobStatus Ledger::report(MergeHosts merge_hosts, bool with_tasks, bool grouped) const {
  return Report(*this, merge_hosts, with_tasks, grouped).make();
}

}  // namespace sdirect
