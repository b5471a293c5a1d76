#include "client/log_sources.hpp"

#include <cstdlib>

#include "client/session.hpp"
#include "history/sacct.hpp"
#include "model/error.hpp"
#include "model/file_pattern.hpp"
#include "request/submitted_open_mode.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"

namespace sdirect {
namespace {

JobError why_no_pattern(const JobStatus& status) {
  if (status.error)
    return {status.error->kind, "cannot know its output file: " + status.error->message};
  if (status.source == StatusSource::accounting && slurm::release() < 2405) {
    return {ErrorKind::incomplete,
            "cannot know its output file: the controller has forgotten the job, and accounting "
            "keeps no paths before Slurm 24.05"};
  }
  return {ErrorKind::unreadable, "it has no output file, as it is no batch job"};
}

std::string submit_line_of(const Family& family) {
  if (!family.sample()->submit_line.empty()) return family.sample()->submit_line;
  const JobId& job = family.number();
  history::PastJobs past = history::load_jobs(job.cluster, {job.id}, {}, {});
  return past[job.id].empty() ? "" : past[job.id].back().records.front().submit_line;
}

}  // namespace

std::optional<LogFile> files_of_unknown_tasks(const Ledger& ledger) {
  if (!ledger.lacks_indices() || ledger.family().absence_means_cancelled(false))
    return std::nullopt;
  return LogFile{ledger.job(), "", ledger.family().why_no_indices};
}

void LogSources::update(const Ledger& ledger) {
  ledger_ = ledger;
  IndexSet keys = ledger.family().is_array() ? ledger.asked_tasks() : IndexSet({0});
  for (const std::uint32_t key : keys - keys_) {
    if (key < reached_) passed_over_.push_back(key);
  }
  keys_ = std::move(keys);
}

std::optional<std::uint32_t> LogSources::first_from(std::uint32_t key) {
  const auto found = std::ranges::lower_bound(keys_, key);
  reached_ = key;
  return found != keys_.end() ? std::optional(*found) : std::nullopt;
}

std::vector<LogFile> LogSources::passed_over() {
  std::vector<LogFile> files;
  for (const std::uint32_t key : passed_over_) {
    const logs::Source source = at(key);
    if (logs::never_ran(source.status) || source.shared) continue;
    files.push_back(
        {source.status.job, source.path,
         JobError{ErrorKind::incomplete,
                  "its output is left out, as it became known only after its turn: ask again"}});
  }
  return files;
}

const std::string& LogSources::pattern_in(const JobStatus& status) const {
  return stream_ == Stream::out ? status.stdout_path : status.stderr_path;
}

const std::string& LogSources::machine_of(const std::string& cluster, const std::string& node) {
  if (!node.empty() && !machines_.contains(node))
    machines_[node] = slurm::load_machine_name(cluster, node);
  return machines_[node];
}

void LogSources::find_path(const Ledger& part, logs::Source& source) {
  const Family& family = part.family();
  const JobId& job = part.job();
  const auto recorded = family.parts().find(key_of(job));
  const bool has_record = recorded != family.parts().end();
  // A task without a record of its own has its siblings' pattern.
  const JobStatus& sibling =
      family.unsplit_status() != nullptr ? *family.unsplit_status() : family.sample()->status;
  JobStatus facts = has_record ? recorded->second.status : sibling;
  if (!has_record) {
    facts.job = job;
    facts.raw_id.reset();
  }
  // Until the next attempt starts, the output is the last one's.
  if (facts.state == JobState::pending && facts.restarts > 0)
    facts.restarts = facts.restarts.value_or(1) - 1;
  if (source.status.error) source.status.submit_time = facts.submit_time;
  const std::string& pattern = pattern_in(pattern_in(facts).empty() ? sibling : facts);
  if (pattern.empty()) {
    source.error = why_no_pattern(source.status);
    return;
  }
  const std::string node = has_record ? recorded->second.batch_host : "";
  const bool needs_machine = needs_machine_name(pattern);
  source.path = expand_file_pattern(
      pattern, facts, {node, needs_machine ? machine_of(job.cluster, node) : std::string_view()});
  source.shared = family.is_array() && family.indices().size() > 1 && !differs_by_task(pattern);
  source.reused = !differs_by_job(pattern);
  if (source.path.empty() && source.status.finished) {
    source.error =
        source.status.error
            ? why_no_pattern(source.status)
            : JobError{ErrorKind::incomplete,
                       "cannot know its output file: Slurm has no record of a part of its name"};
  }
}

logs::Source LogSources::at(std::uint32_t key) {
  const Ledger& whole = ledger_;
  const Ledger part = whole.family().is_array() ? whole.task(key) : whole;
  logs::Source source{part.brief()};
  if (part.family().sample() == nullptr) return source;
  if (part.job().component > 0U) {
    source.error = {ErrorKind::unreadable, "only a job's first component runs the script"};
    return source;
  }
  try {
    find_path(part, source);
  } catch (const Unreachable& error) {
    if (source.status.finished) source.error = as_job_error(error);
  } catch (const Error& error) {
    source.error = as_job_error(error);
  }
  return source;
}

/// A job's record does not say, so this asks what sbatch would have heard.
std::optional<bool> LogSources::appends() {
  if (appends_) return appends_;
  const Family& family = ledger_.family();
  const JobId& job = family.number();
  try {
    const std::string line = submit_line_of(family);
    appends_ = appends_in_submit_line(line);
    if (!appends_) appends_ = appends_in_script(slurm::load_script(job.cluster, job.id, {}));
    // A variable leaves no trace, but a site sets it in this process too.
    if (!appends_ && !line.empty() && std::getenv("SBATCH_OPEN_MODE") == nullptr)
      appends_ = slurm::cluster_facts(job.cluster).appends_output;
  } catch (const Error&) {
    return std::nullopt;
  }
  return appends_;
}

}  // namespace sdirect
