#include <fmt/format.h>

#include <ranges>
#include "client/prepare.hpp"
#include "doctor/examination.hpp"
#include "model/text.hpp"
#include "request/precedence.hpp"
#include "slurm/sbatch_dialect.hpp"
#include "slurm/site.hpp"
#include "system/process.hpp"

namespace sdirect::doctor {
namespace {

using namespace std::chrono_literals;

JobRequest trial_job(const std::string& cluster) {
  JobRequest request = JobRequest::from_command("true");
  if (cluster != slurm::site().cluster) request.cluster = cluster;
  request.name = "sdirect-doctor";
  request.output = request.error = "/dev/null";
  request.time_limit = 1min;
  return request;
}

void check_environment(Examination& exam, const std::string& cluster) {
  const Environment environment = current_environment();
  const SbatchEnv mode =
      exam.session.configuration().for_cluster(cluster).sbatch_env.value_or(SbatchEnv::fill);
  const Settings read = read_variables(environment, host_grammar(), slurm::dialect());
  const std::size_t before = exam.findings.size();
  for (const Setting& setting : read) {
    const std::string& name = setting.source;
    const bool of_sbatch = name.starts_with("SBATCH_");
    if (mode == SbatchEnv::ignore && of_sbatch) continue;
    exam.report(
        {"environment", Health::warning,
         fmt::format("{} gives {} to every job {}", name, setting.as_flag(),
                     mode == SbatchEnv::override ? "that has no such flag, whatever its script says"
                                                 : "that does not set it"),
         fmt::format("if you did not mean it, 'unset {}'{}", name,
                     of_sbatch ? ", or submit with --sbatch-env=ignore" : "")});
  }
  for (const auto& [name, value] : environment) {
    if (!name.starts_with("SBATCH_") || value.empty() || name == "SBATCH_DEBUG" ||
        contains(host_grammar().options() | std::views::transform(&Option::variable), name))
      continue;
    exam.report({"environment", Health::warning,
                 name + " is set, but is no variable of this sbatch",
                 "correct its name: 'man sbatch' lists them"});
  }
  if (exam.findings.size() == before)
    exam.report({"environment", Health::ok, "no SBATCH_* variable changes your jobs"});
}

std::string way_around_sbatch(std::string_view reason) {
  if (has_text(reason, "SPANK")) {
    return "if the plugin does nothing at submission, the administrators can list it under "
           "inert_spank_plugins in /etc/sdirect.toml";
  }
  if (has_text(reason, "cli_filter")) {
    return "if jobs can do without the filter, the administrators can set submit = \"direct\" in "
           "/etc/sdirect.toml";
  }
  if (has_text(reason, "--")) return "take that option out of your variables and defaults";
  return "the administrators can set submit = \"auto\" in the site's file";
}

void try_push(Examination& exam, const std::string& cluster) {
  Client client;
  slurm::PushReader pushes;
  const JobId job = client.submit(trial_job(cluster), {.push = true, .stop = exam.limit.stop}).id;
  const JobStatus status =
      client.wait(job, {.deadline = std::chrono::steady_clock::now() + exam.options->patience,
                        .stop = exam.limit.stop});
  // The controller calls for a cancelled job too.
  if (!status.finished) client.cancel(job);
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  while (std::chrono::steady_clock::now() < deadline && !exam.limit.stop.stop_requested()) {
    // A task's or a copy's number may differ, and no other job of this call has asked for a push.
    if (pushes.wait(deadline, exam.limit.stop).empty()) continue;
    exam.report(
        {"push", Health::ok, fmt::format("{} called at the end of {}", cluster, job.to_string())});
    return;
  }
  if (exam.limit.stop.stop_requested()) return;
  exam.report({"push", Health::warning,
               fmt::format("{} did not call at the end of {}, so waits only poll", cluster,
                           job.to_string()),
               "open SrunPortRange on this host to the controller, or set push = false"});
}

void check_push(Examination& exam, const Plan& plan) {
  if (plan.sbatch_reason) {
    exam.report({"push", Health::warning, "sbatch cannot ask for it, so waits only poll",
                 "see the finding on plugins"});
  } else if (!plan.may_push) {
    exam.report({"push", Health::ok, "the configuration turns it off, so waits only poll"});
  } else if (!contains(exam.reachable, plan.cluster)) {
    exam.report({"push", Health::warning, "not tried, as " + plan.cluster + " does not answer",
                 "run this again when it does"});
  } else if (!exam.options->push) {
    exam.report({"push", Health::ok, "it is on; 'sdirect doctor --push' tries it with a job"});
  } else {
    try {
      try_push(exam, plan.cluster);
    } catch (const Error& error) {
      exam.report({"push", Health::problem, error.what(),
                   "give the trial job what the site needs through SBATCH_ACCOUNT, "
                   "SBATCH_PARTITION or the like"});
    }
  }
}

std::string first_cluster(const Examination& exam) {
  if (!exam.session.names_clusters()) return slurm::site().cluster;
  try {
    return exam.session.default_clusters(exam.limit).at(0);
  } catch (const std::exception&) {
    return slurm::site().cluster;
  }
}

}  // namespace

void check_submission(Examination& exam) {
  const std::string cluster = first_cluster(exam);
  std::shared_ptr<const Plan> plan;
  try {
    check_environment(exam, cluster);
    JobRequest request = JobRequest::from_command("true");
    request.cluster = cluster;
    plan = plan_request(surroundings_of(exam.session), request);
  } catch (const Error& error) {
    exam.report({"environment", Health::problem,
                 fmt::format("no job can be submitted: {}", error.what()),
                 "correct or remove the setting that this names"});
    return;
  }
  if (const auto& reason = plan->sbatch_reason) {
    exam.report({"plugins", Health::warning,
                 fmt::format("jobs go through sbatch, which is slower, as {}", *reason),
                 way_around_sbatch(*reason)});
  } else {
    exam.report(
        {"plugins", Health::ok, "none needs sbatch, so jobs go straight to the controller"});
  }
  check_push(exam, *plan);
}

}  // namespace sdirect::doctor
