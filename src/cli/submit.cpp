#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/table.hpp"
#include "cli/waiting.hpp"
#include "sdirect/sbatch_command_line.hpp"

namespace sdirect::cli {
namespace {

constexpr auto own_options = std::to_array<ExtraOption>({
    {"json", false},
    {"dry-run", false},
    {"each", false},
    {"sbatch-env", true},
    {"timeout", true},
    {"max-pending", true},
    {"interval", true},
    {"cancel-on-exit", false},
});

constexpr std::string_view synopsis = R"(usage: sdirect submit [OPTIONS] [SCRIPT [ARGUMENTS...]]
       sdirect submit [OPTIONS] --each SCRIPT... | --each -

Submit a batch job with sbatch's options, and print CLUSTER:ID. Flags beat
#SBATCH lines, which beat SBATCH_* variables. A lone : starts another component.)";

constexpr std::string_view own_help =
    R"(      --json                       print JSON; with --wait, the final status
      --dry-run                    list each option and its source, and stop
      --each                       submit each script, or each line of input
      --sbatch-env=MODE            variables: fill (the default), override or ignore
      --timeout=DURATION           with --wait, give up after this long
      --max-pending=DURATION       with --wait, give up if the job waits this long
      --interval=DURATION          with --wait, poll at a fixed gap
      --cancel-on-exit             with --wait, cancel on a time-out or signal

Examples:
  sdirect submit -N4 -t 90 train.sh
  sdirect submit --wait -M beta --wrap 'make check'
  sdirect submit --each sweep/*.sh | sdirect wait -)";

/// Standard input by the line, in a way that an interrupt can end.
class InputLines {
 public:
  std::optional<std::string> next(const std::stop_token& stop) {
    constexpr std::size_t longest_line = 1 << 20;
    while (!ended_ && buffered_.find('\n') == std::string::npos && !stop.stop_requested()) {
      if (buffered_.size() > longest_line) throw BadInput("a line is over the limit of 1 MiB");
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
      if (poll(&input, 1, 100) <= 0) continue;
      std::array<char, 4096> piece{};
      const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size());
      if (count < 0) throw BadInput("cannot read standard input");
      ended_ = count == 0;
      buffered_.append(piece.data(), static_cast<std::size_t>(count));
    }
    if (buffered_.empty() || stop.stop_requested()) return std::nullopt;
    std::string line = buffered_.substr(0, buffered_.find('\n'));
    buffered_.erase(0, line.size() + 1);
    return line;
  }

 private:
  std::string buffered_;
  bool ended_ = false;
};

class Submit {
 public:
  explicit Submit(Arguments arguments) {
    try {
      line_ = SbatchCommandLine::parse(arguments, own_options);
      if (line_.has("wait")) reserve_exit_codes();
      for (const auto& [name, value] : line_.extras) {
        if (name == "sbatch-env") sbatch_env_ = parse_sbatch_env(value.value_or(""));
        if (name == "timeout") flags_.timeout = value;
        if (name == "max-pending") flags_.max_pending = value;
        if (name == "interval") flags_.interval = value;
      }
    } catch (const BadInput& error) {
      if (std::ranges::any_of(arguments,
                              [](const auto& word) { return word == "--wait" || word == "-W"; })) {
        reserve_exit_codes();
      }
      throw UsageError(error.what());
    }
    flags_.json = line_.has("json");
    flags_.cancel_on_exit = line_.has("cancel-on-exit");
    wait_options_ = flags_.options();
  }

  int run() {
    if (line_.has("help") || line_.has("usage")) {
      print(fmt::format("{}\n{}{}", synopsis, SbatchCommandLine::help(), own_help));
      return 0;
    }
    if (line_.has("version")) {
      print_version();
      return 0;
    }
    if (line_.has("quiet") && line_.has("verbose"))
      throw UsageError("--quiet and --verbose exclude each other");
    Client client = line_.has("quiet") ? Client() : make_client("");
    return line_.has("each") ? submit_each(client) : submit_one(client);
  }

 private:
  [[nodiscard]] JobRequest with_mode(JobRequest request) const {
    request.sbatch_env = sbatch_env_;
    return request;
  }

  void show_plan(const PreparedJob& job) const {
    if (flags_.json) {
      print(to_json(job));
      return;
    }
    std::vector<Row> rows{
        {"cluster", job.cluster()},
        {"route", job.route() == Route::direct ? "direct" : "sbatch: " + job.route_reason()}};
    std::size_t component = 0;
    for (const ResolvedOption& option : job.options()) {
      if (std::exchange(component, option.component) != option.component) rows.push_back({":"});
      rows.push_back(
          {"--" + option.name + (option.value ? "=" + *option.value : ""), option.source});
    }
    print_table(std::move(rows));
  }

  void show_forecast(const Forecast& forecast) const {
    print(flags_.json
              ? to_json(forecast)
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
    if (flags_.json && waits) {
      // Standard output is kept for the final status.
      if (!line_.has("quiet")) say("submitted " + id.to_string());
    } else if (flags_.json) {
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
    flags_.require_wait(waits);
    if (line_.has("verbose")) {
      if (job.route() == Route::sbatch) say("through sbatch: " + job.route_reason());
      for (const ResolvedOption& option : job.options()) {
        say(fmt::format("--{}{}{} ({})", option.name, option.value ? "=" : "",
                        option.value.value_or(""), option.source));
      }
    }
    const Submission submission = client.submit(job, begin_submitting(waits));
    announce(submission, waits, job.has("parsable"));
    if (waits) return wait_and_report(client, {&submission.id, 1}, flags_, wait_options_);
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
    flags_.require_wait(waits);
    const Batch batch = client.submit_each(
        [&] { return next_request(); },
        [&](const Submission& one) { announce(one, waits, line_.has("parsable")); },
        begin_submitting(waits));
    if (batch.error) {
      throw std::runtime_error(fmt::format("stopped at {}, after {} submitted: {}", place_,
                                           batch.submitted.size(), batch.error->message));
    }
    std::vector<JobId> jobs;
    jobs.reserve(batch.submitted.size());
    for (const Submission& submission : batch.submitted) jobs.push_back(submission.id);
    if (waits && !jobs.empty()) return wait_and_report(client, jobs, flags_, wait_options_);
    end_if_interrupted();
    if (waits) throw UsageError("there is no job to wait for: standard input names no script");
    return 0;
  }

  SbatchCommandLine line_;
  std::optional<SbatchEnv> sbatch_env_;
  WaitFlags flags_;
  WaitOptions wait_options_;
  InputLines input_;
  std::size_t taken_ = 0;
  /// The script or line that --each has come to.
  std::string place_;
};

}  // namespace

int submit(Arguments arguments) { return Submit(arguments).run(); }

}  // namespace sdirect::cli
