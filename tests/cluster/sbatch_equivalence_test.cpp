// Submits the same held job through sbatch and through sdirect, and compares all that the
// controller then has: the request as it arrived, the job's record, its script and its environment.

#include <fmt/ranges.h>

#include <fstream>
#include <random>
#include <regex>
#include <set>

#include "cluster/common.hpp"
#include "cluster/sbatch_cases.hpp"
#include "model/text.hpp"
#include "request/option.hpp"

namespace {

namespace fs = std::filesystem;
using Facts = std::set<std::string>;

class Comparison : public Workspace {
 public:
  Comparison()
      : cluster_({.nodes = 4,
                  // The scheduler would split arrays at a moment of its own choosing.
                  .lines = {"SchedulerParameters=sched_interval=-1,bf_interval=-1",
                            "SlurmctldDebug=debug3", "FirstJobId=1000000", "Licenses=solver:4",
                            "PartitionName=other Nodes=ALL", "PropagateResourceLimitsExcept=CORE"},
                  .accounting = true}) {
    write("job.sh", "#!/bin/sh\ntrue\n");
    write("hosts.txt", "n2\nn1\n");
    write("buffer.txt", "#DW jobdw capacity=1G\n");
    write("variables.bin", std::string_view("A=1\0B=2\0", 8));
    must(
        "mkdir sub bin; cp job.sh bin/on-path.sh; sbatch -H job.sh\n"
        "scontrol create reservation reservation=booked users=labuser nodes=n4 start=2036-01-01 "
        "duration=60");
  }

  /// Checks that both refuse, or both make the same job; true for the second.
  bool same(const std::string& before, const std::string& arguments) {
    const auto theirs = submit_through(before + " sbatch", arguments);
    const auto ours = submit_through(before + " sdirect submit", arguments);
    Words only_sbatch;
    Words only_sdirect;
    std::ranges::set_difference(theirs.facts, ours.facts, std::back_inserter(only_sbatch));
    std::ranges::set_difference(ours.facts, theirs.facts, std::back_inserter(only_sdirect));
    if (theirs.facts.empty() != ours.facts.empty()) {
      FAIL_CHECK(before << " " << arguments << "\n"
                        << script_ << "sbatch: " << theirs.result << "sdirect: " << ours.result);
    } else if (!only_sbatch.empty() || !only_sdirect.empty()) {
      FAIL_CHECK(fmt::format("{} {}\n{}sbatch: {}\nsdirect: {}", before, arguments, script_,
                             fmt::join(only_sbatch, " | "), fmt::join(only_sdirect, " | ")));
    } else {
      SUCCEED();
    }
    return !theirs.facts.empty();
  }

  bool same_script(const std::string& text, const std::string& flags = "",
                   const std::string& before = "") {
    write("case.sh", "#!/bin/sh\n" + text);
    script_ = text + "\n";
    const bool accepted = same(before, flags + " case.sh");
    script_.clear();
    return accepted;
  }

 private:
  struct Attempt {
    Result result;
    /// Empty if it was refused.
    Facts facts;
  };

  Attempt submit_through(const std::string& command, const std::string& arguments) {
    const auto log_start = fs::file_size(log_file());
    Attempt attempt{sh(fmt::format("export KEPT=1 PATH=$PATH:$PWD/bin; {} --parsable -H {}",
                                   command, arguments)),
                    {}};
    if (attempt.result.code != 0) return attempt;
    const int id = std::stoi(attempt.result.out);
    Facts& facts = attempt.facts;
    facts.insert("printed " + std::regex_replace(attempt.result.out, std::regex("[0-9]+"), "ID"));
    add_request(log_start, facts);
    add_record(id, facts);
    add_files(id, facts);
    return attempt;
  }

  [[nodiscard]] fs::path log_file() const { return cluster_.folder / "run" / "slurmctld.log"; }

  /// At this level the controller logs each request field by field, indented.
  void add_request(std::uintmax_t from, Facts& facts) const {
    std::ifstream log(log_file());
    log.seekg(static_cast<std::streamoff>(from));
    int component = 0;
    for (std::string line; std::getline(log, line);) {
      component += sdirect::has_text(line, "JobDesc: ") ? 1 : 0;
      const auto start =
          line.find(sdirect::has_text(line, "JobDesc: ") ? "JobDesc: " : "debug3:    ");
      // The script and environment are compared in full elsewhere.
      if (start == std::string::npos || sdirect::has_text(line, "script=") ||
          sdirect::has_text(line, "environment="))
        continue;
      for (const std::string_view word :
           sdirect::items(std::string_view(line).substr(start), " ")) {
        if (!word.starts_with("alloc_node:sid="))
          facts.insert(fmt::format("request {} {}", component, word));
      }
    }
    REQUIRE(component > 0);
  }

  static void add_record(int id, Facts& facts) {
    static const std::regex own(
        R"((AllocNode:Sid|SubmitTime|AccrueTime|LastSchedEval|SLUID|OriginalSLUID)=\S*|SubmitLine=.*)");
    std::string record =
        std::regex_replace(must(fmt::format("scontrol -d show job {}", id)), own, "");
    for (int offset = 0; offset < 3; ++offset) {
      record = std::regex_replace(record, std::regex(std::to_string(id + offset)),
                                  fmt::format("ID{}", offset));
    }
    std::string job;
    for (const std::string_view word : sdirect::items(record, " \n")) {
      if (word.starts_with("JobId=")) job = word;
      facts.insert(fmt::format("record {} {}", job, word));
    }
  }

  void add_files(int id, Facts& facts) const {
    const fs::path saved = cluster_.folder / fmt::format("state/hash.{}/job.{}", id % 10, id);
    if (!fs::exists(saved)) return;
    // The comment in a wrapped command names the program that made it.
    facts.insert(std::regex_replace(read(saved / "script"), std::regex("# .*--wrap.*"), "#"));
    const std::string environment = read(saved / "environment").substr(sizeof(std::uint32_t));
    for (const std::string_view variable : sdirect::split(environment, '\0')) {
      if (!variable.starts_with("_=")) facts.insert(fmt::format("variable {}", variable));
    }
  }

  PrivateCluster cluster_;
  std::string script_;
};

std::string flag_of(const OptionCase& option, const std::string& value) {
  return escaped("--" + option.name + (value.empty() ? "" : "=" + value));
}

std::string directive_of(const OptionCase& option, const std::string& value) {
  return fmt::format("#SBATCH \"--{}{}{}\"\n", option.name, value.empty() ? "" : "=", value);
}

std::string variable_of(const std::string& name) {
  for (const auto& group : sdirect::option_table()) {
    for (const auto& option : group.options) {
      if (option.name == name) return std::string(option.variable);
    }
  }
  return "";
}

std::string ending(const OptionCase& option) { return option.name == "external" ? "" : " job.sh"; }

}  // namespace

LAB_TEST("every option and variable of this sbatch has a case") {
  // These make no job, or are tried in tests of their own.
  Facts covered{"help",
                "usage",
                "version",
                "quiet",
                "verbose",
                "wrap",
                "wait",
                "test-only",
                "SBATCH_WAIT",
                "SBATCH_DEBUG",
                "SBATCH_REQ_SWITCH",
                "SBATCH_WAIT4SWITCH"};
  for (const OptionCase& option : option_cases)
    covered.insert({option.name, variable_of(option.name)});
  const Words names = sh("sbatch --help | grep -oP '^ +(-., +)?--\\K[-a-z]+'\n"
                         "strings $(command -v sbatch) | grep -xE 'SBATCH_[A-Z0-9_]+'")
                          .lines();
  REQUIRE(names.size() > 140);
  for (const std::string& name : names) {
    CAPTURE(name);
    CHECK(covered.contains(name));
  }
}

TEST_CASE_METHOD(Comparison, "each option gives sbatch's job as a flag") {
  int accepted = 0;
  for (const OptionCase& option : option_cases) {
    for (const std::string& value : option.values) {
      accepted += same("", option.with + " " + flag_of(option, value) + ending(option)) ? 1 : 0;
    }
  }
  CHECK(accepted > 170);
}

TEST_CASE_METHOD(Comparison, "each option gives sbatch's job as a directive and as a variable") {
  int accepted = 0;
  for (const OptionCase& option : option_cases) {
    const std::string& value = option.values.front();
    accepted += same_script(directive_of(option, value), option.with) ? 1 : 0;
    // Releases that have dropped --power fail on its variable without a word.
    if (const std::string variable = variable_of(option.name);
        !variable.empty() && option.name != "power") {
      accepted += same(variable + "=" + escaped(value), option.with + " job.sh") ? 1 : 0;
    }
  }
  CHECK(accepted > 140);
}

TEST_CASE_METHOD(Comparison, "command lines, scripts and variables are read as by sbatch") {
  int accepted = 0;
  for (const std::string& arguments : command_line_cases) accepted += same("", arguments) ? 1 : 0;
  for (const auto& [text, flags] : script_cases) accepted += same_script(text, flags) ? 1 : 0;
  for (const auto& [variables, flags] : variable_cases)
    accepted += same(variables, flags + " job.sh") ? 1 : 0;
  CHECK(accepted > 60);
}

TEST_CASE_METHOD(Comparison, "random combinations give sbatch's job") {
  // To search further, set COMPARISON_SEED and COMPARISON_ROUNDS.
  const auto setting = [](const char* name, unsigned usual) {
    const char* value = std::getenv(name);
    return value != nullptr ? static_cast<unsigned>(std::stoul(value)) : usual;
  };
  std::mt19937 random(setting("COMPARISON_SEED", 1));
  const unsigned rounds = setting("COMPARISON_ROUNDS", 200);
  const Facts shaping{
      "nodes", "ntasks",        "ntasks-per-node", "cpus-per-task", "gpus",     "gres",
      "hint",  "gpus-per-task", "gpus-per-node",   "mem",           "nodelist", "threads-per-core"};
  unsigned accepted = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    std::string flags;
    std::string directives;
    for (std::size_t count = 2 + (random() % 5); count > 0;) {
      const OptionCase& option = option_cases[random() % option_cases.size()];
      // Half come from the options that bear on each other the most.
      if (option.name == "external" || (count % 2 == 0 && !shaping.contains(option.name))) continue;
      const std::string& value = option.values[random() % ((option.values.size() + 1) / 2)];
      if (random() % 2 == 0) {
        flags += " " + flag_of(option, value);
      } else {
        directives += directive_of(option, value);
      }
      --count;
    }
    accepted += same_script(directives, flags) ? 1U : 0U;
  }
  CHECK(accepted > rounds / 3);
}

LAB_TEST("a job that runs sees the environment, umask and limits that sbatch would give it") {
  write("job.sh", "#!/bin/bash\n{ env; umask; ulimit -a; pwd; printf '<%s>' \"$@\"; } >\"$1\"\n");
  const std::string flags =
      GENERATE(as<std::string>(), "", "-N2 --ntasks-per-node=2 -c2 --mem=300 -J named",
               "--export=NONE", "--export=ALL,NEW=1", "-a 4 --open-mode=append", "-n1 : -n1 -w n3");
  CAPTURE(flags);
  const auto seen = [&](const std::string& command) {
    must(
        fmt::format("umask 027; ulimit -Sn 777; KEPT=$'a b\\xff' {} -w n1 {} job.sh seen 'a $b' | "
                    "sdirect wait -",
                    command, flags));
    return sh("sort seen | grep -avE "
              "'^(_|SLURM_(.*JOB_?ID.*|TASK_PID|JOB_.*_TIME.*|JOB_SLUID.*))='")
        .lines();
  };
  const Words theirs = seen("sbatch");
  REQUIRE(theirs.size() > 40);
  CHECK(seen("sdirect submit") == theirs);
}
