#include "history/sacct.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <span>

#include "model/text.hpp"
#include "slurm/site.hpp"
#include "system/process.hpp"
#include "system/users.hpp"

namespace sdirect::history {
namespace {

using Clock = std::chrono::steady_clock;

// Keeps the list well below the kernel's 128 KiB for one argument.
constexpr std::size_t ids_at_once = 5000;

Environment plain_environment() {
  Environment environment = slurm::with_slurm_variables(current_environment());
  // Of Slurm's variables, only those stay that say where the cluster is and who is asking.
  std::erase_if(environment, [](const auto& entry) {
    const std::string& name = entry.first;
    const bool needed =
        name.starts_with("SLURM_CONF") || name.starts_with("SLURM_SACK") || name == "SLURM_JWT";
    return name.starts_with("SACCT_") || (name.starts_with("SLURM_") && !needed);
  });
  environment["SLURM_TIME_FORMAT"] = "%s";
  environment["SLURM_BITSTR_LEN"] = "0";
  environment["TZ"] = "UTC0";
  environment["LC_ALL"] = "C";
  return environment;
}

std::string run_sacct(std::vector<std::string> arguments, const slurm::Limit& limit) {
  const slurm::Site& site = slurm::site();
  if (!site.has_accounting)
    throw Error(ErrorKind::no_accounting, site.cluster + " has no accounting");
  // A minute, unless the site has said that its daemons are slower or quicker.
  const std::chrono::seconds patience = site.message_timeout * 6;
  const auto own_deadline = Clock::now() + patience;
  const auto deadline = std::min(own_deadline, limit.deadline.value_or(own_deadline));
  arguments.insert(arguments.begin(), slurm::command_path("sacct"));
  Outcome outcome =
      run_command({std::move(arguments), plain_environment(), {}, deadline, limit.stop});
  if (outcome.gave_up && (deadline < own_deadline || limit.stop.stop_requested()))
    throw slurm::Abandoned();
  if (outcome.gave_up) {
    throw Unreachable(
        ErrorKind::accounting_down,
        fmt::format("accounting is down: sacct gave no answer in {} seconds", patience.count()));
  }
  // When a query fails, sacct exits with errno, which may be 0.
  if (outcome.killed || outcome.exit_code.value_or(0) != 0 ||
      (outcome.output.empty() && has_text(outcome.errors, "error:"))) {
    const auto lines = items(outcome.errors, "\n");
    throw Unreachable(ErrorKind::accounting_down,
                      fmt::format("accounting is down, or refuses the query: {}",
                                  lines.empty() ? "sacct failed without a word" : lines.back()));
  }
  return std::move(outcome.output);
}

std::vector<Row> query(std::vector<std::string> arguments, const slurm::Limit& limit) {
  std::random_device random;
  const RowFormat format{.delimiter = fmt::format("|{:08x}{:08x}|", random(), random()),
                         .release = slurm::release()};
  // The window would otherwise end at this host's idea of now.
  arguments.insert(arguments.end(), {"--endtime=now+1days", "--duplicates", "--noheader",
                                     "--parsable", "--noconvert", "--delimiter=" + format.delimiter,
                                     "--format=" + format.columns()});
  std::vector<Row> rows = read_rows(run_sacct(std::move(arguments), limit), format);
  UserNames users;
  for (Row& row : rows) {
    if (row.canceller) row.record.status.cancelled_by = users.of(*row.canceller);
  }
  return rows;
}

}  // namespace

PastJobs load_jobs(const std::string& cluster, const std::unordered_set<std::uint32_t>& ids,
                   const std::vector<std::string>& members, const slurm::Limit& limit) {
  const std::string clusters =
      members.empty() ? cluster : fmt::format("{}", fmt::join(members, ","));
  const std::vector<std::uint32_t> all(ids.begin(), ids.end());
  PastJobs past;
  for (std::size_t first = 0; first < all.size(); first += ids_at_once) {
    const auto some = std::span(all).subspan(first, std::min(ids_at_once, all.size() - first));
    std::vector<Row> rows =
        query({"--clusters=" + clusters, fmt::format("--jobs={}", fmt::join(some, ","))}, limit);
    past.merge(sort_into_jobs(std::move(rows), cluster, {some.begin(), some.end()}));
  }
  return past;
}

std::vector<Row> list_ended(const std::string& cluster, std::chrono::sys_seconds since) {
  // Without states, sacct leaves out jobs that were never eligible, such as held ones. A start of 0
  // it takes for now.
  constexpr std::time_t earliest = 86400;
  const std::tm start =
      fmt::gmtime(std::max<std::time_t>(since.time_since_epoch().count(), earliest));
  return query({"--clusters=" + cluster, fmt::format("--uid={}", getuid()), "--allocations",
                "--state=CD,CA,F,TO,NF,PR,BF,DL,OOM", fmt::format("--starttime={:%FT%T}", start)},
               {});
}

std::string load_script(const JobId& job, const slurm::Limit& limit) {
  const std::string text = run_sacct(
      {"--clusters=" + job.cluster, fmt::format("--jobs={}", job.id), "--batch-script"}, limit);
  // Each task's script comes under a heading.
  const auto start = text.find("\n#!");
  return start != std::string::npos ? text.substr(start + 1) : "";
}

}  // namespace sdirect::history
