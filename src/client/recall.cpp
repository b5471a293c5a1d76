#include "client/recall.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <unordered_set>

#include "client/session.hpp"
#include "history/sacct.hpp"
#include "model/error.hpp"
#include "request/script.hpp"
#include "request/submitted_array.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"
#include "system/files.hpp"

namespace sdirect {
namespace {

/// The file that was submitted, if it is still there and has not been touched since.
std::string unchanged_script(const Record& record) {
  const std::filesystem::path path =
      std::filesystem::path(record.status.work_dir) / script_in_submit_line(record.submit_line);
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode) ||
      std::chrono::sys_seconds(std::chrono::seconds(file.st_ctime)) > record.status.submit_time)
    return {};
  return read_file(path, usual_script_limit);
}

JobError why_no_indices(const Family& family) {
  JobError why = family.history().failure.value_or(
      JobError{ErrorKind::incomplete, "accounting does not show the job's command line"});
  if (!family.sample()->submit_line.empty()) {
    why = {ErrorKind::incomplete,
           family.on_controller()
               ? "neither its command line nor its script has them"
               : "its command line does not have them, and its script is gone or has changed"};
  }
  why.message.insert(
      0, "cannot tell whether a task is missing, as the submitted indices are not known: ");
  return why;
}

}  // namespace

std::string Recall::script_of(const Family& family) {
  if (family.on_controller()) {
    ++requests_;
    return slurm::load_script(cluster_, family.number().id, limit_);
  }
  const std::string script = unchanged_script(*family.sample());
  return script.empty() && family.history().found ? history::load_script(family.number(), limit_)
                                                  : script;
}

void Recall::find_indices(Family& family, bool read_script) {
  if (family.knows_indices() || family.indices_sought) return;
  const Record& sample = *family.sample();
  std::optional<IndexSet> indices =
      array_in_submit_line(sample.submit_line, sample.command, family.seen());
  if (!indices)
    indices = array_in_submit_line(sample.submit_line, sample.command, family.surely_submitted());
  // A mark has the number of tasks. Its script cannot say more than its command line will.
  if (!indices && read_script && !sample.task_count) {
    try {
      indices = array_in_script(script_of(family), family.surely_submitted());
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::unreachable) throw;
    }
    // Without the command line, a flag may have asked for just the tasks that were seen.
    if (sample.submit_line.empty() && indices != family.seen()) indices.reset();
    family.indices_sought = !sample.submit_line.empty();
  }
  if (indices) family.set_submitted(*indices);
  family.why_no_indices = why_no_indices(family);
}

void Recall::find_indices(std::span<Ledger* const> ledgers, bool only_if_line_known) {
  std::unordered_set<const Family*> done;
  for (const Ledger* ledger : ledgers) {
    Family& family = ledger->family();
    if (!ledger->lacks_indices() || (only_if_line_known && family.sample()->submit_line.empty()))
      continue;
    if (done.insert(&family).second)
      find_indices(family, scope_.scripts_of_live || !ledger->has_live_parts());
  }
}

void Recall::learn_min_job_age(std::span<Ledger* const> ledgers) {
  for (const Ledger* ledger : ledgers) {
    Family& family = ledger->family();
    if (family.is_array() && family.on_controller() && !family.knows_min_job_age() &&
        ledger->lacks_history()) {
      family.set_min_job_age(slurm::cluster_facts(cluster_, limit_).min_job_age);
    }
  }
}

void Recall::ask_accounting(std::span<Ledger* const> ledgers,
                            const std::vector<std::string>& members) {
  std::vector<Ledger*> asking;
  std::unordered_set<std::uint32_t> ids;
  bool for_outcomes = false;
  for (Ledger* ledger : ledgers) {
    const bool lacks_history = ledger->lacks_history();
    const bool for_line = ledger->lacks_indices() &&
                          ledger->family().sample()->submit_line.empty() &&
                          (scope_.scripts_of_live || !ledger->has_live_parts());
    if (!lacks_history && !for_line) continue;
    for_outcomes = for_outcomes || lacks_history;
    asking.push_back(ledger);
    ids.insert(ledger->family().number().id);
  }
  if (asking.empty()) return;
  // Asked first, so that what the controller has passed on by now is in sacct's answer.
  const bool checks = for_outcomes && slurm::site().has_accounting;
  requests_ += checks ? 1 : 0;
  const auto backlog = checks ? slurm::load_backlog(cluster_, limit_) : std::nullopt;
  requests_ += backlog ? 1 : 0;
  try {
    history::PastJobs past = history::load_jobs(cluster_, ids, members, limit_);
    for (Family* family : families_of(asking)) family->recall(past[family->number().id], backlog);
  } catch (const Error& error) {
    for (Family* family : families_of(asking)) family->recall_failed(as_job_error(error));
  }
}

void Recall::complete(std::span<Ledger* const> ledgers, const std::vector<std::string>& members) {
  std::vector<Ledger*> due;
  for (Ledger* ledger : ledgers) {
    if (ledger->family().outage || (!ledger->lacks_indices() && !ledger->lacks_history())) continue;
    if (ledger->has_live_parts() ? scope_.live : scope_.ended) due.push_back(ledger);
  }
  find_indices(due, true);
  if (scope_.live || scope_.ended) learn_min_job_age(ledgers);
  ask_accounting(due, members);
  find_indices(due, false);
}

}  // namespace sdirect
