#include <fmt/format.h>

#include <unordered_map>

#include "model/file_pattern.hpp"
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
  Report(const Ledger& ledger, MergeHosts merge_hosts, bool with_tasks)
      : ledger_(&ledger), job_(&ledger.job_), merge_hosts_(merge_hosts), with_tasks_(with_tasks) {}

  JobStatus make() {
    if (ledger_->failure_) return unknown(*job_, *ledger_->failure_);
    if (!ledger_->sample_) {
      return not_found(fmt::format("{} has no such job, or no longer", job_->cluster));
    }
    const bool heterogeneous = ledger_->sample_->status.job.component.has_value();
    if (job_->component && (!heterogeneous || ledger_->parts_.empty())) {
      return not_found(fmt::format("job {} has no component {}", job_->id, *job_->component));
    }
    if (ledger_->is_array()) return array();
    if (job_->task || !job_->tasks.empty()) {
      return not_found(fmt::format("job {} is not an array", job_->id));
    }
    return heterogeneous && !job_->component ? components()
                                             : single(ledger_->parts_.begin()->second);
  }

 private:
  [[nodiscard]] JobStatus not_found(std::string message) const {
    return unknown(*job_, {ErrorKind::not_found, std::move(message)});
  }

  /// A part that was last seen unfinished and is now gone has an outcome that nobody saw.
  [[nodiscard]] bool lost(const Part& part) const {
    return part.look != ledger_->looks_ && !part.status.finished;
  }

  [[nodiscard]] static JobStatus purged(const JobId& job) {
    JobStatus status = unknown(
        job, {ErrorKind::not_found, "the controller dropped its record before its end was seen"});
    status.finished = true;
    return status;
  }

  void fill_in(JobStatus& status, std::string_view batch_host) {
    if (merge_hosts_ == nullptr) return;
    status.stdout_path = expand_file_pattern(status.stdout_path, status, batch_host);
    status.stderr_path = expand_file_pattern(status.stderr_path, status, batch_host);
    if (status.nodelist.empty()) return;
    const auto [hosts, added] = expanded_.try_emplace(status.nodelist);
    if (added) hosts->second = merge_hosts_({&status.nodelist, 1}).names;
    status.nodes = hosts->second;
  }

  JobStatus single(const Part& part) {
    if (lost(part)) return purged(part.status.job);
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
    for (const auto& entry : ledger_->parts_) summary.add(parts.emplace_back(single(entry.second)));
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
    const auto window = was_seen ? ledger_->between_looks_ : ledger_->before_first_look_;
    const auto age = ledger_->min_job_age_;
    if (!age || (age->count() != 0 && (!window || *window >= *age))) {
      JobStatus status = purged(*job_);
      status.error->message = "a task has no record: it was cancelled while it waited, or purged";
      return status;
    }
    const JobStatus& sibling = ledger_->sample_->status;
    JobStatus status;
    status.source = sibling.source;
    status.name = sibling.name;
    status.user = sibling.user;
    status.work_dir = sibling.work_dir;
    status.state = JobState::cancelled;
    status.finished = true;
    return status;
  }

  /// Tasks that share one status.
  void add_group(const IndexSet& indices, const JobStatus& shared) {
    if (indices.empty()) return;
    summary_.add(shared, indices.size());
    if (!with_tasks_ && !job_->task) return;
    for (const std::uint32_t index : indices) {
      JobStatus& task = tasks_.emplace_back(shared);
      task.job = {.cluster = job_->cluster, .id = job_->id, .task = index};
      fill_in(task, "");
    }
  }

  void add_recorded_tasks() {
    for (const auto& [index, part] : ledger_->parts_) {
      if (with_tasks_ || job_->task) {
        summary_.add(tasks_.emplace_back(single(part)));
      } else if (lost(part)) {
        summary_.add(purged(part.status.job));
      } else {
        summary_.add(part.status);
      }
    }
  }

  [[nodiscard]] JobError why_no_indices() const {
    return ledger_->why_no_indices_.value_or(
        JobError{ErrorKind::incomplete, "the array's submitted indices are not known"});
  }

  /// What stands for tasks whose indices are not known.
  void add_unnamed_tasks() {
    const auto& rest = ledger_->unsplit_;
    if (const auto count = ledger_->sample_->task_count; count > ledger_->seen_.size()) {
      summary_.add(absent_task(false), *count - ledger_->seen_.size());
    } else if (rest && rest->unsplit->empty()) {
      summary_.add(rest->status, 0);
    } else {
      JobStatus others = unknown(*job_, why_no_indices());
      others.finished = true;
      summary_.add(others, 0);
    }
  }

  JobStatus array() {
    const IndexSet asked = ledger_->asked_tasks();
    const IndexSet strangers = asked - ledger_->seen_ - ledger_->submitted_.value_or(IndexSet());
    if (!strangers.empty()) {
      const std::string absent =
          fmt::format("job {} has no task {}", job_->id, strangers.to_string());
      if (ledger_->knows_indices()) return not_found(absent);
      return unknown(*job_,
                     {why_no_indices().kind, absent + " on record: " + why_no_indices().message});
    }
    if (with_tasks_) tasks_.reserve(asked.size());
    add_recorded_tasks();
    if (const auto& rest = ledger_->unsplit_) add_group(asked & *rest->unsplit, rest->status);
    const IndexSet missing = ledger_->missing_tasks();
    add_group(missing & ledger_->seen_, absent_task(true));
    add_group(missing - ledger_->seen_, absent_task(false));
    if (job_->task) return std::move(tasks_.front());

    if (ledger_->lacks_indices()) add_unnamed_tasks();
    JobStatus status = whole(summary_);
    status.complete = !ledger_->lacks_indices() && !status.counts.contains(JobState::unknown);
    const auto index = [](const JobStatus& task) { return task.job.task; };
    if (!std::ranges::is_sorted(tasks_, {}, index)) std::ranges::sort(tasks_, {}, index);
    status.tasks = std::move(tasks_);
    return status;
  }

  const Ledger* ledger_;
  const JobId* job_;
  MergeHosts merge_hosts_;
  bool with_tasks_;
  Summary summary_;
  std::vector<JobStatus> tasks_;
  std::unordered_map<std::string, std::vector<std::string>> expanded_;
};

JobStatus Ledger::report(MergeHosts merge_hosts, bool with_tasks) const {
  return Report(*this, merge_hosts, with_tasks).make();
}

}  // namespace sdirect
