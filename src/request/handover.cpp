#include "request/handover.hpp"

#include "model/text.hpp"
#include "request/script.hpp"

namespace sdirect {
namespace {

/// No flag can take a directive back, so these are the ones that force a change to the script.
bool must_be_withdrawn(const Setting& directive, const Settings& held) {
  const std::string_view name = directive.option->name;
  return name == "wait" || (name.starts_with("gpus") && find_setting(held, name) == nullptr);
}

bool directives_can_stand(const Plan& plan, const Layers& layers) {
  for (std::size_t at = 0; at < layers.directives.size(); ++at) {
    for (const Setting& directive : layers.directives[at]) {
      if (must_be_withdrawn(directive, plan.settings[at])) return false;
    }
  }
  return true;
}

bool needs_flag(const Setting& setting, bool keep_directives) {
  const bool sbatch_finds_it = setting.origin == Origin::environment ||
                               (setting.origin == Origin::directive && keep_directives);
  // Accounting keeps the command line, so an array named there can be checked later.
  return !sbatch_finds_it || setting.rewritten || setting.option->name == "array";
}

std::string as_directive(const Setting& setting) {
  std::string line = "#SBATCH \"";
  for (const char letter : setting.as_flag()) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter;
  }
  return line + "\"\n";
}

/// sbatch must not wait, and must not see the variables that a rewritten option has replaced.
void drop_spent_variables(Plan& plan, const Layers& layers) {
  for (const Setting& variable : layers.variables) {
    const Setting* held = find_setting(plan.settings.front(), variable.option->name);
    if (held == nullptr || held->option->is(Option::steering))
      plan.environment.erase(variable.source);
  }
}

void add_script(Plan& plan, bool file_is_clean) {
  std::vector<std::string>& arguments = plan.sbatch_arguments;
  if (plan.has("wrap") || plan.script.empty()) return;
  plan.sbatch_reads_input = !file_is_clean;
  if (plan.command.empty()) return;
  const std::string& path = plan.command.front();
  if (!file_is_clean && !plan.has("job-name")) {
    arguments.insert(arguments.begin(), "--job-name=" + path.substr(path.rfind('/') + 1));
  }
  arguments.emplace_back("--");
  arguments.push_back(file_is_clean ? path : "/dev/stdin");
  arguments.insert(arguments.end(), plan.command.begin() + 1, plan.command.end());
}

}  // namespace

void hand_over(Plan& plan, const Layers& layers, bool file_is_clean) {
  const bool keep_directives = directives_can_stand(plan, layers);
  if (!keep_directives) plan.script = disable_directives(plan.script);
  // As flags, configured defaults would beat what #PBS lines say.
  const bool defaults_in_script = !plan.has("ignore-pbs") && has_foreign_directives(plan.script);
  std::string defaults;

  for (const Settings& settings : plan.settings) {
    if (&settings != plan.settings.data()) plan.sbatch_arguments.emplace_back(":");
    if (plan.has("clusters")) plan.sbatch_arguments.push_back("--clusters=" + plan.cluster);
    for (const Setting& setting : settings) {
      const std::string_view name = setting.option->name;
      if (setting.option->is(Option::steering) || name == "clusters") continue;
      if (setting.origin == Origin::configuration && defaults_in_script) {
        if (&settings == plan.settings.data()) defaults += as_directive(setting);
      } else if (needs_flag(setting, keep_directives)) {
        plan.sbatch_arguments.push_back(setting.as_flag());
      }
    }
  }
  if (!defaults.empty()) plan.script.insert(plan.script.find('\n') + 1, defaults);
  drop_spent_variables(plan, layers);
  add_script(plan, file_is_clean && keep_directives && defaults.empty());
}

}  // namespace sdirect
