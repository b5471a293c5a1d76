#include "client/prepare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/dependencies.hpp"
#include "client/sbatch.hpp"
#include "slurm/clusters.hpp"
#include "slurm/sbatch_dialect.hpp"
#include "slurm/site.hpp"
#include "system/process.hpp"

namespace sdirect {
namespace {

Forecast send_trial(const Plan& plan) {
  return plan.sbatch_reason ? sbatch::send_trial(plan) : slurm::send_trial(plan);
}

std::shared_ptr<Plan> earliest_start(const Planner& planner,
                                     const std::vector<std::string>& clusters) {
  std::shared_ptr<Plan> best;
  std::pair<std::chrono::sys_seconds, bool> best_rank;
  std::vector<std::string> failures;
  std::size_t refusals = 0;
  for (const std::string& cluster : clusters) {
    try {
      auto plan = std::make_shared<Plan>(planner.plan(cluster));
      // Each answer is a little later than the one before, so all that can start now are equal.
      const auto now = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now());
      const auto start = send_trial(*plan).start_time;
      const std::pair rank{
          start <= now + std::chrono::seconds(1) ? std::chrono::sys_seconds{} : start,
          cluster != slurm::site().cluster};
      if (!best || rank < best_rank) {
        best = std::move(plan);
        best_rank = rank;
      }
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::unknown_cluster) throw;
      if (dynamic_cast<const Unreachable*>(&error) == nullptr) ++refusals;
      failures.emplace_back(error.what());
    }
  }
  const std::string causes =
      fmt::format("no cluster can take the job: {}", fmt::join(failures, "; "));
  if (!best && refusals == 0) throw Unreachable(ErrorKind::unreachable, causes);
  if (!best) throw Refused(ErrorKind::refused, causes);
  best->notes.insert(best->notes.end(), failures.begin(), failures.end());
  return best;
}

}  // namespace

Surroundings surroundings_of(Session& session) {
  slurm::SubmitPlugins plugins = slurm::submit_plugins();
  Caller caller = current_caller();
  caller.environment = slurm::with_slurm_variables(std::move(caller.environment));
  return {
      .dialect = &slurm::dialect(),
      .grammar = &host_grammar(),
      .configuration = &session.configuration(),
      .caller = std::move(caller),
      .default_clusters = session.options().clusters,
      .cli_filters = std::move(plugins.cli_filters),
      .spank_plugins = std::move(plugins.spank),
      .schedules_gpus =
          [](const std::string& cluster) { return slurm::cluster_facts(cluster).schedules_gpus; },
      .vet_dependency = vet_dependency,
  };
}

std::shared_ptr<Plan> plan_request(const Surroundings& surroundings, const JobRequest& request) {
  const Planner planner(request, surroundings);
  const std::vector<std::string> clusters = slurm::cluster_names(planner.clusters());
  if (clusters.size() == 1) return std::make_shared<Plan>(planner.plan(clusters.front()));
  return earliest_start(planner, clusters);
}

PreparedJob Client::prepare(const JobRequest& request) const {
  std::shared_ptr<const Plan> plan = plan_request(surroundings_of(*session_), request);
  for (const std::string& note : plan->notes) session_->notify(note);
  return PreparedJob(std::move(plan));
}

Forecast Client::test(const PreparedJob& job) const {
  Forecast forecast = send_trial(*job.plan_);
  for (const std::string& note : forecast.notes) session_->notify(note);
  return forecast;
}

const std::string& PreparedJob::cluster() const { return plan_->cluster; }
Route PreparedJob::route() const { return plan_->sbatch_reason ? Route::sbatch : Route::direct; }
std::string PreparedJob::route_reason() const { return plan_->sbatch_reason.value_or(""); }
bool PreparedJob::has(std::string_view option) const { return plan_->has(option); }
const std::vector<std::string>& PreparedJob::notes() const { return plan_->notes; }

std::vector<ResolvedOption> PreparedJob::options() const {
  std::vector<ResolvedOption> options;
  for (std::size_t component = 0; component < plan_->settings.size(); ++component) {
    for (const Setting& setting : plan_->settings[component]) {
      options.push_back(
          {component, std::string(setting.option->name), setting.value, setting.source});
    }
  }
  return options;
}

}  // namespace sdirect
