#include "request/precedence.hpp"

#include <fmt/format.h>

#include <array>

#include "model/text.hpp"

namespace sdirect {
namespace {

/// What happens when two rival options are equally strong.
enum class Tie : std::uint8_t { refuse, later_wins, first_yields };

struct Rivalry {
  std::string_view first;
  std::string_view second;
  Tie tie;
  /// sbatch, too, lets what the caller wrote beat a variable here.
  bool as_in_sbatch = false;
  /// Releases without this let the two stand together.
  bool Dialect::* only_if = nullptr;
};

constexpr auto rivalries = std::to_array<Rivalry>({
    {"mem", "mem-per-cpu", Tie::refuse, true},
    {"mem", "mem-per-gpu", Tie::refuse, true},
    {"mem-per-cpu", "mem-per-gpu", Tie::refuse, true},
    {"cpus-per-task", "cpus-per-gpu", Tie::refuse, true, &Dialect::checks_sharing_and_cpus},
    {"exclusive", "oversubscribe", Tie::refuse, false, &Dialect::checks_sharing_and_cpus},
    {"core-spec", "thread-spec", Tie::refuse},
    {"gres", "gpus-per-node", Tie::refuse, false, &Dialect::gres_excludes_gpus_per_node},
    {"ntasks-per-gpu", "gpus-per-task", Tie::refuse},
    {"ntasks-per-gpu", "gpus-per-socket", Tie::refuse},
    {"ntasks-per-gpu", "ntasks-per-node", Tie::refuse},
    {"ntasks-per-gpu", "tres-per-task", Tie::refuse},
    {"ntasks-per-tres", "gpus-per-task", Tie::refuse},
    {"ntasks-per-tres", "gpus-per-socket", Tie::refuse},
    {"ntasks-per-tres", "ntasks-per-node", Tie::refuse},
    {"ntasks-per-tres", "tres-per-task", Tie::refuse},
    {"requeue", "no-requeue", Tie::later_wins},
    {"nodelist", "nodefile", Tie::later_wins},
    {"gpu-bind", "tres-bind", Tie::later_wins},
    {"switches", "switch-count", Tie::later_wins},
    {"hint", "ntasks-per-core", Tie::first_yields, true},
    {"hint", "threads-per-core", Tie::first_yields, true},
    {"hint", "extra-node-info", Tie::first_yields, true},
    {"hint", "sockets-per-node", Tie::first_yields, true, &Dialect::hint_yields_to_sockets},
    {"hint", "cores-per-socket", Tie::first_yields, true, &Dialect::hint_yields_to_sockets},
});

const Rivalry* rivalry_of(const Setting& one, const Setting& other) {
  for (const Setting* setting : {&one, &other}) {
    // Only the GPUs in --gres compete with another option.
    if (setting->option->name == "gres" && !has_text(setting->value.value_or(""), "gpu")) {
      return nullptr;
    }
  }
  const auto* found = std::ranges::find_if(rivalries, [&](const Rivalry& rivalry) {
    return std::minmax(rivalry.first, rivalry.second) ==
           std::minmax(one.option->name, other.option->name);
  });
  return found != rivalries.end() ? found : nullptr;
}

/// Directives and flags are equally the caller's word.
int rank(const Setting& setting) {
  return static_cast<int>(std::min(setting.origin, Origin::directive));
}

bool turns_on(std::string_view value) {
  return value.empty() || to_lower(value) == "yes" || to_number<long>(value).value_or(0) != 0;
}

std::optional<Setting> read_variable(const Environment& environment, std::string_view variable,
                                     const Option& option, const Dialect& dialect) {
  std::optional<std::string> value = value_of(environment, variable);
  if (!value || (value->empty() && option.arity() == Arity::required)) return std::nullopt;
  if (option.arity() == Arity::none ||
      (option.name == "requeue" && contains(dialect.lacks, "requeue=expedite")) ||
      (option.name == "get-user-env" && value == "yes")) {
    value = turns_on(*value) ? std::nullopt : std::optional<std::string>(switched_off);
  }
  if (value == "") value.reset();
  return Setting{&option, std::move(value), Origin::environment, std::string(variable)};
}

class Resolver {
 public:
  Resolver(SbatchEnv mode, const Dialect& dialect) : mode_(mode), dialect_(&dialect) {}

  /// `carried` comes from the component before.
  void add_component(const Layers& layers, const Settings& carried, const Settings& directives,
                     const Settings& flags) {
    held_ = layers.defaults;
    const bool variables_first = mode_ != SbatchEnv::override;
    if (variables_first) add_all(layers.variables);
    add_all(carried);
    add_all(directives);
    if (!variables_first) add_all(layers.variables);
    add_all(flags);
    std::erase_if(held_, [](const Setting& setting) { return setting.value == switched_off; });
    settle_rivals();
    if (!dialect_->hint_yields_to_sockets) let_hint_clear_layout();
    result.components.push_back(held_);
  }

  Resolution result;

 private:
  void add_all(const Settings& settings) {
    for (const Setting& setting : settings) add(setting);
  }

  void add(const Setting& setting) {
    if (mode_ == SbatchEnv::ignore && setting.origin == Origin::environment &&
        setting.source.starts_with("SBATCH_")) {
      overrule(setting, "");
      return;
    }
    std::erase_if(held_, [&](const Setting& earlier) {
      if (earlier.option != setting.option) return false;
      if (earlier.written_by_caller() && setting.written_by_caller()) {
        if (setting.option->is(Option::accumulates)) return earlier.value == setting.value;
        result.superseded.push_back(earlier);
      }
      if (setting.origin == Origin::directive && earlier.value != setting.value) {
        lose(earlier, setting);
      }
      return true;
    });
    held_.push_back(setting);
  }

  void overrule(const Setting& variable, const std::string& note) {
    if (contains(result.overruled, variable.source)) return;
    result.overruled.push_back(variable.source);
    if (!note.empty()) result.notes.push_back(note);
  }

  void lose(const Setting& loser, const Setting& winner) {
    if (loser.origin != Origin::environment) return;
    const bool on = loser.value != switched_off;
    overrule(loser,
             fmt::format("{}{}{} is ignored: {} holds", loser.source, loser.value && on ? "=" : "",
                         on ? loser.value.value_or("") : "", winner.describe()));
  }

  /// The one that must go, if either. `earlier` was applied before `later`.
  const Setting* loser_of(const Setting& earlier, const Setting& later) {
    const Rivalry* rivalry = rivalry_of(earlier, later);
    if (rivalry == nullptr) return nullptr;
    const bool checked = rivalry->only_if == nullptr || dialect_->*(rivalry->only_if);
    if (rivalry->tie == Tie::later_wins) {
      if (later.origin == Origin::directive) lose(earlier, later);
      return &earlier;
    }
    if (rank(earlier) != rank(later)) {
      if (!checked && rivalry->tie == Tie::first_yields) return nullptr;
      const auto [weaker, stronger] =
          std::minmax(earlier, later,
                      [](const auto& one, const auto& other) { return rank(one) < rank(other); });
      // In sbatch's order, only sbatch's own rules take a variable out.
      const bool sbatch_agrees = checked && rivalry->as_in_sbatch;
      if (mode_ == SbatchEnv::override && weaker.origin == Origin::environment && !sbatch_agrees) {
        return nullptr;
      }
      if (!sbatch_agrees) lose(weaker, stronger);
      return &weaker;
    }
    if (!checked) return nullptr;
    if (rivalry->tie == Tie::refuse) {
      throw BadInput(
          fmt::format("{} and {} exclude each other", earlier.describe(), later.describe()));
    }
    const bool earlier_yields = earlier.option->name == rivalry->first;
    note_ignored(earlier_yields ? earlier : later, earlier_yields ? later : earlier);
    return earlier_yields ? &earlier : &later;
  }

  void let_hint_clear_layout() {
    const Setting* hint = find_setting(held_, "hint");
    if (hint == nullptr || !hint->written_by_caller()) return;
    const Setting winner = *hint;
    std::erase_if(held_, [&](const Setting& setting) {
      const bool cleared =
          setting.option->name == "sockets-per-node" || setting.option->name == "cores-per-socket";
      if (cleared) note_ignored(setting, winner);
      return cleared;
    });
  }

  void note_ignored(const Setting& loser, const Setting& winner) {
    const std::string note =
        fmt::format("{} is ignored beside {}, as by sbatch", loser.describe(), winner.describe());
    if (!contains(result.notes, note)) result.notes.push_back(note);
  }

  // Strongest first, so that two weak rivals that both lose to a third never meet.
  void settle_rivals() {
    std::vector<bool> lost(held_.size());
    for (int strength = static_cast<int>(Origin::directive); strength >= 0; --strength) {
      for (std::size_t later = 0; later < held_.size(); ++later) {
        for (std::size_t earlier = 0; earlier < later && !lost[later]; ++earlier) {
          if (lost[earlier] || std::max(rank(held_[earlier]), rank(held_[later])) != strength)
            continue;
          if (const Setting* loser = loser_of(held_[earlier], held_[later])) {
            lost[static_cast<std::size_t>(loser - held_.data())] = true;
          }
        }
      }
    }
    Settings kept;
    for (std::size_t at = 0; at < held_.size(); ++at) {
      if (!lost[at]) kept.push_back(std::move(held_[at]));
    }
    held_ = std::move(kept);
  }

  SbatchEnv mode_;
  const Dialect* dialect_;
  Settings held_;
};

}  // namespace

SbatchEnv parse_sbatch_env(std::string_view text) {
  if (text == "fill") return SbatchEnv::fill;
  if (text == "override") return SbatchEnv::override;
  if (text == "ignore") return SbatchEnv::ignore;
  throw BadInput("expected fill, override or ignore, not " + quote(text));
}

Settings read_variables(const Environment& environment, const Grammar& grammar,
                        const Dialect& dialect) {
  Settings settings;
  const auto add = [&](std::string_view variable, const Option& option) {
    if (auto setting = read_variable(environment, variable, option, dialect))
      settings.push_back(*setting);
  };
  add("SLURM_HINT", grammar.option("hint"));
  for (const Option* option : grammar.options()) {
    if (!option->variable.empty()) add(option->variable, *option);
  }
  add("SLURM_CLUSTERS", grammar.option("clusters"));
  return settings;
}

void overlay_defaults(Settings& below, const Settings& above) {
  std::erase_if(below, [&](const Setting& lower) {
    return std::ranges::any_of(above, [&](const Setting& upper) {
      return upper.option == lower.option || rivalry_of(lower, upper) != nullptr;
    });
  });
  below.insert(below.end(), above.begin(), above.end());
}

Resolution resolve(const Layers& layers, SbatchEnv mode, const Dialect& dialect) {
  Resolver resolver(mode, dialect);
  Settings carried;
  const Settings none;
  for (std::size_t at = 0; at < std::max(layers.directives.size(), layers.flags.size()); ++at) {
    // The last group of flags also holds for any further components that the script has.
    resolver.add_component(layers, carried,
                           at < layers.directives.size() ? layers.directives[at] : none,
                           layers.flags[std::min(at, layers.flags.size() - 1)]);
    carried = resolver.result.components.back();
    std::erase_if(carried, [](const Setting& setting) {
      return !setting.written_by_caller() || setting.option->is(Option::per_component);
    });
  }
  return std::move(resolver.result);
}

void drop_foreign_variables(Settings& variables, std::string_view target, Resolution& report) {
  const Setting* shell = find_setting(variables, "clusters");
  if (shell == nullptr || shell->source != "SLURM_CLUSTERS") return;
  const std::string clusters = to_lower(shell->value.value_or(""));
  if (clusters == "all" || contains(items(clusters, ", "), target)) return;

  constexpr std::array<std::string_view, 4> local_names{"partition", "account", "qos",
                                                        "reservation"};
  std::erase_if(variables, [&](const Setting& variable) {
    if (!contains(local_names, variable.option->name)) return false;
    report.overruled.push_back(variable.source);
    report.notes.push_back(fmt::format("{}={} is ignored: this shell is set up for {}, not {}",
                                       variable.source, variable.value.value_or(""), clusters,
                                       target));
    return true;
  });
}

}  // namespace sdirect
