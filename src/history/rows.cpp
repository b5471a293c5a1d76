#include "history/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "model/file_pattern.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"

namespace sdirect::history {
namespace {

enum Column : std::uint8_t {
  job_id,
  raw_id,
  state,
  exit_code,
  derived_exit_code,
  nodes,
  uid,
  user,
  partition,
  submit,
  start,
  end,
  elapsed,
  total_cpu,
  max_rss,
  name,
  work_dir,
  submit_line,
  time_limit,
  requested,
  failed_node,
  std_out,
  std_err,
  sluid
};

constexpr auto column_names = std::to_array<std::string_view>(
    {"JobID",        "JobIDRaw", "State",      "ExitCode", "DerivedExitCode", "NodeList",
     "UID",          "User",     "Partition",  "Submit",   "Start",           "End",
     "ElapsedRaw",   "TotalCPU", "MaxRSS",     "JobName",  "WorkDir",         "SubmitLine",
     "TimelimitRaw", "ReqTRES",  "FailedNode", "StdOut",   "StdErr",          "SLUID"});

std::size_t column_count(const RowFormat& format) {
  if (format.release >= 2511) return column_names.size();
  if (format.release >= 2405) return sluid;
  return format.release >= 2302 ? std_out : failed_node;
}

// Slurm's own stand-ins for an ending, as sacct prints them.
constexpr int out_of_memory_signal = 125;
constexpr int output_failure_signal = 53;

struct Ending {
  int code = 0;
  int signal = 0;
  bool operator==(const Ending&) const = default;
};

/// The fields of one row.
class Fields {
 public:
  /// Takes the row off the front of the text.
  Fields(std::string_view& text, const RowFormat& format) {
    const std::string_view row = text;
    for (std::size_t column = 0; column < column_count(format); ++column) {
      const auto stop = text.find(format.delimiter);
      if (stop == std::string_view::npos) reject("a row with too few fields", row);
      fields_.at(column) = text.substr(0, stop);
      text.remove_prefix(stop + format.delimiter.size());
    }
    if (!text.starts_with('\n')) reject("a row with too many fields", row);
    text.remove_prefix(1);
  }

  std::string_view operator[](Column column) const { return fields_.at(column); }

  [[noreturn]] void reject(Column column) const {
    reject(fmt::format("the {} of job {}", column_names.at(column), quote(fields_[job_id])),
           fields_.at(column));
  }

  template <class Number>
  [[nodiscard]] Number number(Column column, std::string_view text) const {
    const auto value = to_number<Number>(text);
    if (!value) reject(column);
    return *value;
  }

  [[nodiscard]] std::uint32_t number(Column column) const {
    return number<std::uint32_t>(column, fields_.at(column));
  }

  [[nodiscard]] std::optional<std::chrono::sys_seconds> time(Column column) const {
    if (fields_.at(column) == "Unknown" || fields_.at(column) == "None") return std::nullopt;
    return std::chrono::sys_seconds(std::chrono::seconds(number(column)));
  }

  [[nodiscard]] Ending ending(Column column) const {
    if (fields_.at(column).empty()) return {};
    const auto [code, signal] = cut(fields_.at(column), ':');
    return {number<std::uint8_t>(column, code), number<std::uint8_t>(column, signal.value_or(""))};
  }

  /// Reads [DAYS-][HH:]MM:SS[.mmm].
  [[nodiscard]] std::optional<std::chrono::milliseconds> cpu_time() const {
    if (fields_[total_cpu].empty() || fields_[total_cpu] == "INVALID") return std::nullopt;
    const auto [head, after_days] = cut(fields_[total_cpu], '-');
    const auto [clock, fraction] = cut(after_days.value_or(head), '.');
    const std::vector<std::string_view> parts = split(clock, ':');
    if (parts.size() > 3) reject(total_cpu);
    const auto count = [&](std::string_view text) {
      return std::int64_t{number<std::uint32_t>(total_cpu, text)};
    };
    std::int64_t seconds = 0;
    for (const std::string_view part : parts) seconds = (seconds * 60) + count(part);
    if (after_days) seconds += count(head) * 86400;
    const std::chrono::milliseconds time((seconds * 1000) + count(fraction.value_or("0")));
    // Where nothing was gathered, sacct prints zero.
    return time.count() != 0 ? std::optional(time) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::uint64_t> memory() const {
    std::string_view text = fields_[max_rss];
    if (text.empty()) return std::nullopt;
    const auto unit = std::string_view("KMGT").find(text.back()) + 1;
    if (unit != 0) text.remove_suffix(1);
    const double bytes = number<double>(max_rss, text) * static_cast<double>(1ULL << (10 * unit));
    // Past this, it is one of Slurm's markers for no value.
    constexpr double largest = 1e18;
    return bytes > 0 && bytes < largest ? std::optional(static_cast<std::uint64_t>(bytes))
                                        : std::nullopt;
  }

 private:
  [[noreturn]] static void reject(std::string_view what, std::string_view text) {
    throw Error(ErrorKind::incomplete,
                fmt::format("cannot read {} in sacct's output: {}", what, quote(text)));
  }

  std::array<std::string_view, column_names.size()> fields_{};
};

void read_identity(const Fields& fields, Row& row) {
  JobStatus& status = row.record.status;
  try {
    status.job = JobId::parse(fields[job_id]);
  } catch (const BadInput&) {
    fields.reject(job_id);
  }
  row.raw_id = fields.number(raw_id);
  if (status.job.tasks.empty()) {
    status.raw_id = row.raw_id;
  } else {
    row.record.unsplit = std::exchange(status.job.tasks, {});
  }
}

void read_state(const Fields& fields, Row& row) {
  JobStatus& status = row.record.status;
  // "CANCELLED by 1000".
  row.state = cut(fields[state], ' ').head;
  row.canceller = to_number<std::uint32_t>(fields[state].substr(fields[state].rfind(' ') + 1));
  if (row.state.empty()) fields.reject(state);
  const bool goes_on = row.state == "REQUEUED" || row.state == "RESIZING" || row.state == "REVOKED";
  status.state = goes_on ? JobState::pending : parse_state(row.state).value_or(JobState::unknown);
  if (status.state == JobState::unknown) status.flags.push_back(row.state);
  status.end_time = fields.time(end);
  status.finished = status.state > JobState::running && status.end_time;
}

/// `script` is how the batch script itself ended. The job's own row is written before a script
/// that was stopped has reported, and has a 1 for SIGHUP.
void settle_ending(JobStatus& status, Ending ending, std::optional<Ending> script) {
  if (!status.finished || !status.start_time || status.state >= JobState::boot_fail) return;
  const bool stopped = status.state != JobState::completed && status.state != JobState::failed;
  if (script &&
      ((stopped && ending == Ending{}) || (ending == Ending{1, 0} && script->signal != 0)))
    ending = *script;
  status.exit_code.reset();
  status.signal.reset();
  if (ending.signal == output_failure_signal) {
    status.reason = output_failure;
  } else if (ending.signal != 0) {
    if (ending.signal != out_of_memory_signal) status.signal = ending.signal;
  } else if (ending.code != 0 || status.state != JobState::failed) {
    status.exit_code = ending.code;
  }
}

void read_run(const Fields& fields, JobStatus& status) {
  if (fields[nodes].empty() || fields[nodes] == "None assigned") return;
  status.nodelist = fields[nodes];
  status.start_time = fields.time(start);
  status.usage = {std::chrono::seconds(fields.number(elapsed)), fields.cpu_time()};
  const Ending steps = fields.ending(derived_exit_code);
  if (steps.signal != out_of_memory_signal)
    status.derived_exit_code = steps.signal != 0 ? 128 + steps.signal : steps.code;
}

void read_paths(const Fields& fields, int release, Record& record) {
  const std::string_view program = cut(record.submit_line, ' ').head;
  if (program.empty() || program.ends_with("srun") || program.ends_with("salloc")) return;
  JobStatus& status = record.status;
  const auto pattern = [&](Column column, const std::string& usual) {
    if (fields[column].empty()) return usual;
    return canonical_pattern(fields[column], release, record.unsplit ? "" : fields[sluid]);
  };
  status.stdout_path = pattern(std_out, usual_output(record.in_array()));
  status.stderr_path = pattern(std_err, status.stdout_path);
}

Row read_job(const Fields& fields, const RowFormat& format) {
  Row row;
  JobStatus& status = row.record.status;
  status.source = StatusSource::accounting;
  read_identity(fields, row);
  read_state(fields, row);
  read_run(fields, status);
  settle_ending(status, fields.ending(exit_code), std::nullopt);
  status.name = fields[name];
  status.user = fields[user];
  status.partition = fields[partition];
  status.work_dir = fields[work_dir];
  status.failed_node = fields[failed_node];
  status.submit_time = fields.time(submit);
  if (!status.submit_time) fields.reject(submit);
  row.record.owner = fields.number(uid);
  row.record.submit_line = fields[submit_line];
  if (const auto minutes = to_number<std::uint32_t>(fields[time_limit]))
    status.time_limit = std::chrono::minutes(*minutes);
  status.memory_mib = amount_in(fields[requested], "mem");
  if (column_count(format) > std_out) read_paths(fields, format.release, row.record);
  return row;
}

}  // namespace

std::string RowFormat::columns() const {
  return fmt::format("{}", fmt::join(std::span(column_names).first(column_count(*this)), ","));
}

std::vector<Row> read_rows(std::string_view text, const RowFormat& format) {
  std::vector<Row> rows;
  Ending job_ending;
  while (!text.empty()) {
    const Fields fields(text, format);
    const auto [number, step] = cut(fields[raw_id], '.');
    // 22.05 leaves a federated job's requeued attempt under the number that stands for no job.
    if (number == "4294967294") continue;
    if (!step) {
      rows.push_back(read_job(fields, format));
      job_ending = fields.ending(exit_code);
      continue;
    }
    if (rows.empty() || to_number<std::uint32_t>(number) != rows.back().raw_id)
      fields.reject(raw_id);
    JobStatus& status = rows.back().record.status;
    status.usage.peak_memory_bytes = std::max(status.usage.peak_memory_bytes, fields.memory());
    if (step != "batch") continue;
    settle_ending(status, job_ending, fields.ending(exit_code));
    rows.back().record.batch_host = fields[nodes];
  }
  return rows;
}

}  // namespace sdirect::history
