#include "request/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"
#include "request/build.hpp"
#include "request/environment.hpp"
#include "request/gpus.hpp"
#include "request/handover.hpp"
#include "request/script.hpp"

namespace sdirect {
namespace {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::vector<OptionValue> typed_options(const JobRequest& request) {
  std::vector<OptionValue> options;
  const auto add = [&](const char* name, const auto& field) {
    if (field) options.push_back({name, fmt::format("{}", *field)});
  };
  add("job-name", request.name);
  add("clusters", request.cluster);
  add("partition", request.partition);
  add("account", request.account);
  add("qos", request.qos);
  add("array", request.array);
  add("dependency", request.dependency);
  add("gres", request.gres);
  add("output", request.output);
  add("error", request.error);
  add("chdir", request.work_dir);
  add("nodes", request.nodes);
  add("ntasks", request.tasks);
  add("cpus-per-task", request.cpus_per_task);
  add("mem", request.memory_mib);
  if (request.time_limit)
    options.push_back({"time", fmt::format("0:{}", request.time_limit->count())});
  if (request.hold) options.push_back({"hold"});
  return options;
}

std::vector<Settings> read_flags(const JobRequest& request, const Grammar& grammar) {
  std::vector<Settings> flags(request.later_components.size() + 1);
  const auto add = [&](const std::vector<OptionValue>& options, Settings& into) {
    for (const auto& [name, value] : options) {
      const Option& option = grammar.option(name);
      if (option.arity() == (value ? Arity::none : Arity::required)) {
        throw BadInput(fmt::format("--{} {}", name, value ? "takes no value" : "needs a value"));
      }
      into.push_back({&option, value, Origin::flag, "flag"});
    }
  };
  add(request.options, flags[0]);
  add(typed_options(request), flags[0]);
  for (std::size_t at = 1; at < flags.size(); ++at)
    add(request.later_components[at - 1], flags[at]);
  return flags;
}

const Setting* find_anywhere(const std::vector<Settings>& components, std::string_view name) {
  const Setting* last = nullptr;
  for (const Settings& settings : components) {
    if (const Setting* setting = find_setting(settings, name)) last = setting;
  }
  return last;
}

/// Always names the array, first of all, and the open mode, so that they can be read back.
std::string submit_line(const Plan& plan, const std::vector<Settings>& flags) {
  std::vector<std::string> words{"sdirect", "submit"};
  if (const Setting* array = find_anywhere(plan.settings, "array"))
    words.push_back(array->as_flag());
  const Setting* mode = find_anywhere(plan.settings, "open-mode");
  if (mode != nullptr && !mode->written_by_caller()) words.push_back(mode->as_flag());
  for (const Settings& group : flags) {
    if (&group != flags.data()) words.emplace_back(":");
    for (const Setting& flag : group) {
      if (flag.option->name != "array") words.push_back(flag.as_flag());
    }
  }
  words.insert(words.end(), plan.command.begin(), plan.command.end());
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

bool Plan::has(std::string_view option) const { return find_anywhere(settings, option) != nullptr; }

Planner::Planner(const JobRequest& request, const Surroundings& surroundings)
    : request_(&request), surroundings_(&surroundings) {
  const Grammar& grammar = *surroundings.grammar;
  layers_.flags = read_flags(request, grammar);
  layers_.variables =
      read_variables(surroundings.caller.environment, grammar, *surroundings.dialect);

  const std::string name(request.script_path.empty() ? "script" : base_name(request.script_path));
  if (const Setting* wrap = find_anywhere(layers_.flags, "wrap")) {
    if (!request.script.empty()) throw BadInput("--wrap and a script exclude each other");
    // Line for line as sbatch makes it, so that the shell's messages have the same line numbers.
    script_ =
        fmt::format("#!/bin/sh\n# Made by sdirect from --wrap.\n\n{}\n", wrap->value.value_or(""));
  } else if (!request.script.empty() || find_anywhere(layers_.flags, "external") == nullptr) {
    script_ = clean_script(request.script, name);
  }
  for (const std::string& argument : request.arguments) {
    if (contains(argument, '\0')) throw BadInput("a script's argument cannot hold a NUL byte");
  }
  Directives directives = read_directives(script_, name, grammar, *surroundings.dialect);
  layers_.directives = std::move(directives.components);
  notes_ = std::move(directives.notes);
  if (!surroundings.default_clusters.empty()) {
    Settings& first = layers_.directives.front();
    first.insert(first.begin(), {&grammar.option("clusters"), surroundings.default_clusters,
                                 Origin::directive, "the client's clusters", true});
  }
}

SbatchEnv Planner::mode(const Preferences& preferences) const {
  return request_->sbatch_env.value_or(preferences.sbatch_env.value_or(SbatchEnv::fill));
}

std::string Planner::clusters() const {
  const Preferences preferences = surroundings_->configuration->for_cluster();
  Layers layers = layers_;
  layers.defaults = preferences.defaults;
  const auto only_clusters = [](Settings& settings) {
    std::erase_if(settings, [](const Setting& each) { return each.option->name != "clusters"; });
  };
  only_clusters(layers.defaults);
  only_clusters(layers.variables);
  std::ranges::for_each(layers.directives, only_clusters);
  std::ranges::for_each(layers.flags, only_clusters);
  const Resolution chosen = resolve(layers, mode(preferences), *surroundings_->dialect);
  return value_of(chosen.components.back(), "clusters").value_or("");
}

Resolution Planner::resolve_for(const std::string& cluster, const Preferences& preferences) const {
  Layers layers = layers_;
  layers.defaults = preferences.defaults;
  Resolution foreign;
  drop_foreign_variables(layers.variables, cluster, foreign);
  Resolution resolution = resolve(layers, mode(preferences), *surroundings_->dialect);
  for (std::size_t at = 0; at < foreign.overruled.size(); ++at) {
    resolution.overruled.push_back(foreign.overruled[at]);
    if (mode(preferences) != SbatchEnv::ignore) resolution.notes.push_back(foreign.notes[at]);
  }
  return resolution;
}

void Planner::rewrite(Settings& settings, const Preferences& preferences, Plan& plan) const {
  for (Setting& setting : settings) {
    if (setting.option->name != "dependency") continue;
    try {
      Dependency dependency = Dependency::parse(setting.value.value_or(""));
      surroundings_->vet_dependency(plan.cluster, dependency);
      setting.rewritten = dependency.changed;
      if (dependency.changed) setting.value = dependency.to_string();
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", setting.describe(), error.what()));
    }
  }
  if (preferences.gpus_as_gres.value_or(false) ||
      (!preferences.gpus_as_gres && needs_gpu_scheduling(settings) &&
       !surroundings_->schedules_gpus(plan.cluster))) {
    rewrite_gpus_as_gres(settings, *surroundings_->grammar);
  }
}

std::optional<std::string> Planner::sbatch_reason(const Plan& plan,
                                                  const Preferences& preferences) const {
  const SubmitPolicy policy = preferences.submit.value_or(SubmitPolicy::automatic);
  if (policy == SubmitPolicy::sbatch) return "the site's configuration says so";
  if (policy == SubmitPolicy::automatic) {
    if (!surroundings_->cli_filters.empty()) {
      return fmt::format("this host runs the cli_filter {}",
                         fmt::join(surroundings_->cli_filters, ", "));
    }
    const auto inert = preferences.inert_spank_plugins.value_or(std::vector<std::string>{});
    for (const std::string& plugin : surroundings_->spank_plugins) {
      if (!contains(inert, plugin) && !contains(inert, base_name(plugin))) {
        return fmt::format("this host runs the SPANK plugin {}", base_name(plugin));
      }
    }
  }
  for (const Settings& settings : plan.settings) {
    for (const Setting& setting : settings) {
      if (setting.option->is(Option::needs_sbatch)) {
        return fmt::format("only sbatch knows --{}", setting.option->name);
      }
    }
  }
  if (!plan.has("ignore-pbs") && has_foreign_directives(script_)) {
    return "only sbatch translates #PBS and #BSUB lines";
  }
  return std::nullopt;
}

Plan Planner::plan(const std::string& cluster) const {
  const Dialect& dialect = *surroundings_->dialect;
  const Caller& caller = surroundings_->caller;
  const Preferences preferences = surroundings_->configuration->for_cluster(cluster);
  Resolution resolution = resolve_for(cluster, preferences);

  Plan plan;
  plan.cluster = cluster;
  plan.script = script_;
  plan.may_push = preferences.push.value_or(true);
  plan.notes = notes_;
  plan.notes.insert(plan.notes.end(), resolution.notes.begin(), resolution.notes.end());
  plan.settings = std::move(resolution.components);
  if (!request_->script_path.empty() || !request_->arguments.empty()) {
    plan.command = request_->arguments;
    plan.command.insert(plan.command.begin(),
                        request_->script_path.empty() ? "script" : request_->script_path);
  }
  for (Settings& settings : plan.settings) rewrite(settings, preferences, plan);
  plan.sbatch_reason = sbatch_reason(plan, preferences);
  plan.environment = inheritable_variables(caller.environment, cluster);

  if (plan.sbatch_reason) {
    for (const std::string& variable : resolution.overruled) plan.environment.erase(variable);
    hand_over(plan, layers_, !request_->script_path.empty() && script_ == request_->script);
    return plan;
  }
  check_values(resolution.superseded, dialect, caller);
  const std::string name(plan.has("wrap") ? "wrap" : base_name(request_->script_path));
  for (const Settings& settings : plan.settings) {
    plan.components.push_back(build_job(settings, name, dialect, caller, plan.notes));
  }
  plan.environment = job_environment(plan.components, std::move(plan.environment), dialect, caller);
  for (JobSpec& job : plan.components) {
    // With -M, sbatch leaves these to the controller.
    if (!job.clusters) imply_counts(job, dialect);
  }
  plan.submit_line = submit_line(plan, layers_.flags);
  return plan;
}

}  // namespace sdirect
