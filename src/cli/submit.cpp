#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "cli/console.hpp"
#include "cli/input_lines.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"
#include "cli/submitting.hpp"
#include "cli/table.hpp"
#include "cli/waiting.hpp"
#include "sdirect/sbatch_command_line.hpp"

namespace sdirect::cli {
namespace {

constexpr auto own_options = std::to_array<Option>({
    {"each", 0, "", "submit each script, or each line of input"},
    {"dry-run", 0, "", "list each option and its source, and stop"},
    sbatch_env_option,
    {"json", 0, "", "print JSON; with --wait, the final status"},
    help_all_option,
});
constexpr auto groups =
    std::to_array<OptionGroup>({{"With --wait", waiting_options}, {"Other options", own_options}});

class Submit {
 public:
  Submit(const Command& command, Arguments arguments) {
    try {
      given_ = parse(command, arguments, line_);
    } catch (const UsageError&) {
      if (std::ranges::any_of(arguments,
                              [](const auto& word) { return word == "--wait" || word == "-W"; })) {
        reserve_exit_codes();
      }
      throw;
    }
    if (line_.has("wait")) reserve_exit_codes();
    json_ = given_.has("json");
    wait_options_ = wait_options(given_);
  }

  int run() {
    try {
      Client client = line_.has("quiet") ? Client() : make_client("");
      return line_.has("each") ? submit_each(client) : submit_one(client);
    } catch (const Error& error) {
      announce_failure({error.kind(), error.what()});
      throw;
    }
  }

 private:
  [[nodiscard]] JobRequest with_mode(JobRequest request) const {
    request.sbatch_env = sbatch_env_of(given_);
    return request;
  }

  void show_plan(const PreparedJob& job) const {
    if (json_) {
      print(to_json(job));
      return;
    }
    static constexpr std::array<Column, 2> columns{};
    Table table(columns);
    table.add({"cluster", job.cluster()});
    table.add({"route", job.route() == Route::direct ? "direct" : "sbatch: " + job.route_reason()});
    std::size_t component = 0;
    for (const ResolvedOption& option : job.options()) {
      if (std::exchange(component, option.component) != option.component)
        table.add({":", "the next component"});
      table.add({"--" + option.name + (option.value ? "=" + *option.value : ""), option.source});
    }
    table.render(std::nullopt, Table::Overflow::wrap, print);
  }

  void show_forecast(const Forecast& forecast) const {
    print(json_ ? to_json(forecast)
                : fmt::format("would start at {} on {}, with {} CPUs on {}{}{}",
                              timestamp(forecast.start_time), forecast.cluster, forecast.cpus,
                              forecast.nodelist, forecast.partition.empty() ? "" : " in partition ",
                              forecast.partition));
  }

  /// True if the job is only to be looked at.
  [[nodiscard]] bool preview(const Client& client, const PreparedJob& job) const {
    if (line_.has("dry-run")) {
      show_plan(job);
    } else if (job.has("test-only")) {
      show_forecast(client.test(job));
    }
    return line_.has("dry-run") || job.has("test-only");
  }

  void announce(const Submission& submission, bool waits, bool parsable) const {
    const JobId& id = submission.id;
    if (json_ && waits) {
      // Standard output is kept for the final status.
      if (!line_.has("quiet")) say("submitted " + id.to_string());
    } else if (json_) {
      print(to_json(submission));
    } else if (parsable) {
      print(submission.cluster_named ? fmt::format("{};{}", id.id, id.cluster)
                                     : std::to_string(id.id));
    } else if (!line_.has("quiet")) {
      print(id.to_string());
    }
    try {
      flush();
    } catch (const OutputError& error) {
      throw OutputError(fmt::format("submitted {}, but {}", id.to_string(), error.what()));
    }
  }

  /// Only its kind tells a script whether submitting again is safe.
  void announce_failure(const JobError& error) const {
    if (json_) print(to_json(error));
  }

  // With SIGPIPE ignored, an id that nobody reads can still be named on standard error.
  SubmitOptions begin_submitting(bool waits) {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    wait_options_.stop = catch_interrupts();
    return {.push = waits, .stop = wait_options_.stop};
  }

  int submit_one(Client& client) {
    if (line_.operands.empty() && !line_.has("wrap") && !line_.has("external") &&
        isatty(STDIN_FILENO) != 0) {
      say("reading the script from the terminal; end it with Ctrl-D");
    }
    const PreparedJob job = client.prepare(with_mode(line_.request()));
    if (preview(client, job)) return 0;
    const bool waits = job.has("wait");
    if (waits) reserve_exit_codes();
    if (!waits) refuse_waiting_options(given_, "wait");
    if (line_.has("verbose")) {
      if (job.route() == Route::sbatch) say("through sbatch: " + job.route_reason());
      for (const ResolvedOption& option : job.options()) {
        say(fmt::format("--{}{}{} ({})", option.name, option.value ? "=" : "",
                        option.value.value_or(""), option.source));
      }
    }
    const Submission submission = client.submit(job, begin_submitting(waits));
    announce(submission, waits, job.has("parsable"));
    if (waits)
      return wait_and_report(client, {&submission.id, 1}, given_, wait_options_,
                             line_.has("quiet"));
    end_if_interrupted();
    return 0;
  }

  std::optional<JobRequest> next_request() {
    if (line_.operands != std::vector<std::string>{"-"}) {
      if (taken_ == line_.operands.size()) return std::nullopt;
      place_ = line_.operands[taken_++];
      return with_mode(line_.request_for({&place_, 1}));
    }
    while (true) {
      place_ = fmt::format("line {}", ++taken_);
      const std::optional<std::string> text = input_.next(wait_options_.stop);
      if (!text) return std::nullopt;
      const std::vector<std::string> command = SbatchCommandLine::split(*text);
      if (!command.empty()) return with_mode(line_.request_for(command));
    }
  }

  int submit_each(Client& client) {
    if (line_.operands.empty()) throw UsageError("--each needs scripts, or - to read them");
    if (line_.has("dry-run") || line_.has("test-only")) {
      while (const auto request = next_request())
        static_cast<void>(preview(client, client.prepare(*request)));
      return 0;
    }
    const bool waits = line_.has("wait");
    if (!waits) refuse_waiting_options(given_, "wait");
    const SubmitOptions options = begin_submitting(waits);
    const bool piped = line_.operands == std::vector<std::string>{"-"};
    std::optional<SubmitProgress> progress;
    if (!line_.has("quiet") && (!piped || isatty(STDIN_FILENO) == 0))
      progress.emplace(piped ? 0 : line_.operands.size());
    const auto on_submitted = [&](const Submission& one) {
      announce(one, waits, line_.has("parsable"));
      if (progress) progress->count_one();
    };
    const Batch batch = client.submit_each([&] { return next_request(); }, on_submitted, options);
    progress.reset();
    if (batch.error) {
      announce_failure(*batch.error);
      throw std::runtime_error(fmt::format("stopped at {}, after {} submitted: {}", place_,
                                           batch.submitted.size(), with_advice(*batch.error)));
    }
    std::vector<JobId> jobs;
    jobs.reserve(batch.submitted.size());
    for (const Submission& submission : batch.submitted) jobs.push_back(submission.id);
    if (waits && !jobs.empty())
      return wait_and_report(client, jobs, given_, wait_options_, line_.has("quiet"));
    end_if_interrupted();
    if (waits) throw UsageError("there is no job to wait for: standard input names no script");
    return 0;
  }

  SbatchCommandLine line_;
  Given given_;
  bool json_ = false;
  WaitOptions wait_options_;
  InputLines input_;
  std::size_t taken_ = 0;
  /// The script or line that --each has come to.
  std::string place_;
};

int submit(const Command& command, Arguments arguments) { return Submit(command, arguments).run(); }

}  // namespace

constinit const Command submit_command{
    .name = "submit",
    .summary = "submit a script with sbatch's options, and print CLUSTER:ID",
    .usage = "[OPTIONS] [SCRIPT [ARGUMENTS...]]\n[OPTIONS] --each SCRIPT... | --each -",
    .description =
        "Submit a batch job with sbatch's options, and print CLUSTER:ID. Flags beat #SBATCH "
        "lines, which beat SBATCH_* variables. A lone : starts another component.",
    .operands = Operands::script,
    .groups = groups,
    .examples =
        "sdirect submit -N4 -t 90 train.sh\nsdirect submit --wait -M beta --wrap 'make check'\n"
        "sdirect submit --each sweep/*.sh | sdirect wait -",
    .run = submit};

}  // namespace sdirect::cli
