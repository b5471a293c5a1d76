#include <fmt/format.h>

#include "client/follower.hpp"
#include "client/placement.hpp"
#include "client/survey.hpp"
#include "client/wait.hpp"
#include "model/error.hpp"
#include "slurm/hostlist.hpp"

namespace sdirect {
namespace {

/// Throws Error unless the job is known. An outage is no error for a caller that will wait.
Ledger find_job(Session& session, const JobId& job, const slurm::Limit& limit, bool will_wait) {
  std::vector<Ledger> ledgers = open_ledgers(session, {&job, 1}, limit);
  Ledger unasked = ledgers.front();
  look_until_sure(ledgers, {.limit = limit});
  const Ledger& ledger = ledgers.front();
  const JobStatus status = ledger.brief();
  if (!status.error || status.finished) return ledger;
  if (will_wait && status.error->kind == ErrorKind::unreachable && !unasked.failure())
    return unasked;
  fail(status.error->kind, fmt::format("{}: {}", status.job.to_string(), status.error->message));
}

}  // namespace

std::vector<LogFile> Client::log_files(const JobId& job, Stream stream) const {
  const Ledger ledger = find_job(*session_, job, {}, false);
  LogSources sources(stream);
  sources.update(ledger);
  std::vector<LogFile> files;
  for (auto key = sources.first_from(0); key; key = sources.first_from(*key + 1)) {
    logs::Source source = sources.at(*key);
    if (logs::never_ran(source.status) && source.path.empty()) continue;
    if (source.path.empty() && !source.error)
      source.error = {ErrorKind::incomplete, "its file's name is not known until it starts"};
    files.push_back({source.status.job, std::move(source.path), std::move(source.error)});
  }
  if (std::optional<LogFile> rest = files_of_unknown_tasks(ledger))
    files.push_back(std::move(*rest));
  return files;
}

LogResult Client::logs(const JobId& job, const Sink& sink, const LogOptions& options) {
  Follower follower(*session_);
  follower.add(options.stream, sink, options.label, options.grace);
  try {
    const Ledger ledger = find_job(*session_, job, Wait::limit_of(options.wait), options.follow);
    JobStatus status = ledger.report(slurm::merge_hosts, options.wait.tasks);
    if (options.follow && !status.finished) return follower.follow(ledger, options.wait);
    return follower.read(ledger, std::move(status), options.wait);
  } catch (const slurm::Abandoned&) {
    return {cut_short(options.wait), never_answered(job)};
  }
}

}  // namespace sdirect
