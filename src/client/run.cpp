#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "client/follower.hpp"
#include "client/prepare.hpp"
#include "logs/spool.hpp"
#include "model/file_pattern.hpp"
#include "model/text.hpp"
#include "request/values.hpp"
#include "slurm/site.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;

// Slurm gives a cancelled job 30 s by default, before it kills it.
constexpr auto time_to_end = 60s;

std::optional<std::string> given(const JobRequest& request, std::string_view option,
                                 const std::optional<std::string>& typed) {
  std::optional<std::string> value;
  for (const auto& [name, text] : request.options) {
    if (name == option) value = text;
  }
  return typed ? typed : value;
}

class Run {
 public:
  Run(Client& client, Session& session, const RunOptions& options)
      : client_(&client), session_(&session), options_(&options), follower_(session) {}

  LogResult run(JobRequest request) {
    const std::filesystem::path folder =
        std::filesystem::current_path() / given(request, "chdir", request.work_dir).value_or("");
    const auto output = given(request, "output", request.output);
    const auto error = given(request, "error", request.error);
    if (!output || !error) spool_.emplace(folder);
    if (!output) request.output = spool_->pattern("out");
    if (!error) request.error = spool_->pattern("err");
    // So that a requeue cannot take away what has not been read yet.
    if (!output && !error) request.set("open-mode", "append");

    const std::shared_ptr<const Plan> plan = plan_request(surroundings_of(*session_), request);
    for (const std::string& note : plan->notes) session_->notify(note);
    add_stream(*plan, Stream::out, options_->out, folder, output);
    if (!error || error != output) add_stream(*plan, Stream::err, options_->err, folder, error);
    try {
      const Submission submission =
          client_->submit(PreparedJob(plan), {.push = true, .stop = options_->wait.stop});
      return follow(submission);
    } catch (const InDoubt&) {
      keep_spool("the job, if there is one,");
      throw;
    }
  }

 private:
  void add_stream(const Plan& plan, Stream stream, const Sink& sink,
                  const std::filesystem::path& folder, const std::optional<std::string>& pattern) {
    if (!sink) return;
    Follower::Channel& channel = follower_.add(stream, sink, options_->label, options_->grace);
    const auto mode = value_of(plan.settings.front(), "open-mode");
    channel.sources.set_appends(mode ? to_lower(*mode).starts_with('a')
                                     : slurm::cluster_facts(plan.cluster).appends_output);
    if (!pattern) return;
    const std::string canonical = canonical_pattern((folder / *pattern).native(), slurm::release());
    JobStatus job;
    job.name = value_of(plan.settings.front(), "job-name").value_or("");
    job.user = value_of(plan.environment, "USER").value_or("");
    const auto array = value_of(plan.settings.front(), "array");
    for (const std::uint32_t index : array ? read_array(*array) : IndexSet({0})) {
      if (array) job.job.task = index;
      const std::string path = expand_file_pattern(canonical, job);
      if (path.empty()) return;
      channel.merger.ignore_present(path);
      if (!differs_by_task(canonical)) return;
    }
  }

  LogResult follow(const Submission& submission) {
    const Ledger ledger(submission.id);
    LogResult result;
    try {
      if (options_->on_submitted) options_->on_submitted(submission);
      result = follower_.follow(ledger, options_->wait);
    } catch (...) {
      if (cancel(submission.id)) client_->wait(submission.id, after_cancel());
      throw;
    }
    if (!result.status.finished && cancel(submission.id)) {
      LogResult rest = follower_.follow(ledger, after_cancel());
      // A job that could never start keeps the status that says why.
      if (result.end != WaitEnd::done) result.status = std::move(rest.status);
    }
    return result;
  }

  [[nodiscard]] WaitOptions after_cancel() const {
    return {.deadline = std::chrono::steady_clock::now() + time_to_end,
            .stop = options_->leave,
            .warn = false,
            .explain = false};
  }

  bool cancel(const JobId& job) {
    const ActionResult result = client_->cancel({&job, 1}).front();
    if (!result.error) return true;
    session_->notify(fmt::format("{} may run on: {}", job.to_string(), result.error->message));
    keep_spool(job.to_string());
    return false;
  }

  void keep_spool(const std::string& writer) {
    if (spool_) session_->notify(fmt::format("{} writes to {}", writer, spool_->keep().native()));
  }

  Client* client_;
  Session* session_;
  const RunOptions* options_;
  Follower follower_;
  std::optional<logs::Spool> spool_;
};

}  // namespace

LogResult Client::run(JobRequest request, const RunOptions& options) {
  return Run(*this, *session_, options).run(std::move(request));
}

}  // namespace sdirect
