#include "fuzz/properties.hpp"

#include <stdexcept>

#include "history/past_jobs.hpp"
#include "model/text.hpp"
#include "request/submitted_array.hpp"
#include "track/ledger.hpp"
#include "unit/planning.hpp"

namespace {

using namespace sdirect;

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

/// A refusal must say something.
template <void (*check)(std::string_view)>
bool accepted(std::string_view input) {
  try {
    check(input);
    return true;
  } catch (const Error& error) {
    require(*error.what() != '\0', "an error has a message");
    return false;
  }
}

void references(std::string_view input) {
  for (const JobId& job : JobId::parse_list(input)) {
    require(job.id != 0 && JobId::parse(job.to_string()) == job,
            "a reference reads back as printed");
  }
}

std::vector<std::string> directives_in(const std::string& text) {
  static const Planning host;
  std::vector<std::string> flags;
  for (const Settings& settings :
       read_directives(clean_script(text, "job"), "job", host.grammar, host.dialect).components) {
    for (const Setting& setting : settings) flags.push_back(setting.describe());
  }
  return flags;
}

void directives(std::string_view input) {
  const std::string script = "#!/bin/sh\n" + std::string(input) + "\n";
  const std::vector<std::string> flags = directives_in(script);
  if (contains(input, '\r')) return;
  std::string from_windows(byte_order_mark);
  for (const char letter : script)
    from_windows += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
  require(directives_in(from_windows) == flags, "line ends and a byte-order mark change nothing");
  require(directives_in(disable_directives(script)).empty(), "disabled directives are comments");
}

void options(std::string_view input) {
  static const Planning host;
  const Plan plan = host.plan(std::string(input));
  for (const JobSpec& job : plan.components) {
    require(job.work_dir.value_or("").starts_with('/'), "a job's folder is absolute");
    require(!job.max_nodes || job.min_nodes <= job.max_nodes, "a range of nodes is in order");
    require(job.time_limit_minutes != 0U, "a time limit is never zero");
  }
}

void sacct_rows(std::string_view input) {
  std::vector<history::Row> rows = history::read_rows(input, {"|", 2411});
  std::unordered_set<std::uint32_t> ids;
  for (const history::Row& row : rows) {
    const JobStatus& status = row.record.status;
    require(!status.exit_code || !status.signal, "an exit code and a signal stay apart");
    require(!status.succeeded() || row.state == "COMPLETED" || to_lower(row.state) == "completed",
            "only COMPLETED is a success");
    ids.insert({status.job.id, row.raw_id});
  }
  for (const auto& [id, jobs] : history::sort_into_jobs(std::move(rows), "alpha", ids)) {
    const Ledger ledger({.cluster = "alpha", .id = id});
    ledger.family().recall(jobs);
    const JobStatus status = ledger.report(nullptr, false);
    require(!status.succeeded() || status.complete != false, "an incomplete array is no success");
  }
}

void submit_lines(std::string_view input) {
  const IndexSet seen({1, 3});
  const auto found = array_in_submit_line(input, "/home/job.sh", seen);
  require(has_text(input, script_in_submit_line(input)), "the script is a word of the line");
  if (!found) throw BadInput("no array");
  require((seen - *found).empty(), "the indices hold those that were seen");
}

void configuration(std::string_view input) {
  Planning host;
  host.configure(input, Configuration::Owner::site);
  require(host.plan("-J mine").components.front().name == "mine", "a flag beats every default");
}

}  // namespace

std::span<const ParserProperties> parser_properties() {
  static const std::vector<ParserProperties> all{
      {"references",
       {"alpha:12_7,13+1 14;beta", "12_[1-9:2,12%3]\nSubmitted batch job 5 on cluster b\n"},
       accepted<references>},
      {"directives",
       {"#SBATCH -N2 --time=5 # why\n\n#SBATCH -J 'a b' --comment=\"c\\\"d\"\ntrue",
        "#SBATCH -n1\n#SBATCH hetjob\n#SBATCH --mem 1G\n"},
       accepted<directives>},
      {"options",
       {"-N1-4 -n8 -c2 -t1-2:3:4 --mem=2G -a1-9:2%3 --signal=B:USR1@60 -m block:cyclic,pack",
        "-n2 --gpus-per-task=a:1 --tres-per-task=cpu=2 --export=ALL,A='b,c' -d "
        "afterok:a:1_[1-2]?after:2+5",
        "-B2:2:1 --mail-type=END,FAIL --switches=2@5 --nice=3 -G4 --gpus-per-node=2 "
        "--hint=nomultithread"},
       accepted<options>},
      {"sacct-rows",
       {"7|7|CANCELLED by 1|0:0|0:0|n[1-2]|1|u|p|10|11|12|1|00:01.500||j|/w|sbatch "
        "j|5|mem=1.50G||||\n"
        "7.batch|7.batch|CANCELLED|0:15||n1||||11|11|12|1|00:01.500|1024|batch||||||||\n",
        "7_1|8|REQUEUED|0:0|0:0|n1|1|u|p|10|11|12|1|1-00:00:01||j|/w|sbatch -a1-3 "
        "j|5|mem=1.50G||||\n"
        "7_1|8|COMPLETED|0:0|0:0|n1|1|u|p|13|14|15|1|00:00:00||j|/w|sbatch -a1-3 "
        "j|5|mem=1.50G||||\n"
        "7_[2-3%1]|7|CANCELLED|0:0|0:0|None assigned|1|u|p|10|None|12|0|00:00:00||j|/w|sbatch "
        "-a1-3 j|5|mem=1.50G||||\n",
        "7+0|7|FAILED|3:0|0:0|n1|1|u|p|10|11|12|1|00:00:00||j|/w|sbatch j||||o|e|\n"
        "7+1|8|COMPLETED|0:0|0:0|n2|1|u|p|10|11|12|1|00:00:00||j|/w|sbatch j|5|mem=1.50G||||\n"},
       accepted<sacct_rows>},
      {"submit-lines",
       {"sbatch -J job.sh -Ha 1-3 --time 5 job.sh -a 0-9",
        "sdirect submit --array=1-5:2%2 --wrap=ls"},
       accepted<submit_lines>},
      {"configuration",
       {"time = 5\ngpus = 'gres'\n[cluster.alpha]\nqos = 'a'\nexclusive = true\nmin_poll_interval "
        "= 1.5\n"},
       accepted<configuration>},
  };
  return all;
}
