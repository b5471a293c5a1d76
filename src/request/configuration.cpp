#include "request/configuration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
// toml++ asserts on a broken table header just before it reports it, and with NDEBUG assumes the
// same.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <array>

#include "model/text.hpp"
#include "request/precedence.hpp"
#include "sdirect/duration.hpp"

namespace sdirect {
namespace {

constexpr std::array<std::string_view, 3> user_keys{"gpus", "sbatch_env", "push"};
constexpr std::array<std::string_view, 3> site_keys{"min_poll_interval", "submit",
                                                    "inert_spank_plugins"};

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* clock = node.as_time()) {
    return fmt::format("{}:{:02}:{:02}", clock->get().hour, clock->get().minute,
                       clock->get().second);
  }
  throw BadInput("expected text in quotes, or a whole number");
}

std::vector<std::string> list_of(const toml::node& node) {
  if (!node.is_array()) return {text_of(node)};
  std::vector<std::string> list;
  for (const toml::node& item : *node.as_array()) list.push_back(text_of(item));
  return list;
}

bool truth_of(const toml::node& node) {
  if (!node.is_boolean()) throw BadInput("expected true or false");
  return node.as_boolean()->get();
}

std::size_t choice_of(const toml::node& node, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, node.value_or(std::string_view()));
  if (found == choices.end()) {
    throw BadInput(fmt::format("expected \"{}\"", fmt::join(choices, "\" or \"")));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

void read_own_key(std::string_view key, const toml::node& node, Preferences& into) {
  if (key == "gpus") into.gpus_as_gres = choice_of(node, {"native", "gres"}) == 1;
  if (key == "sbatch_env") into.sbatch_env = parse_sbatch_env(text_of(node));
  if (key == "push") into.push = truth_of(node);
  if (key == "inert_spank_plugins") into.inert_spank_plugins = list_of(node);
  if (key == "submit") {
    into.submit = static_cast<SubmitPolicy>(choice_of(node, {"auto", "direct", "sbatch"}));
  }
  if (key == "min_poll_interval") {
    const auto* fraction = node.as_floating_point();
    into.min_poll_interval =
        parse_duration(fraction != nullptr ? fmt::format("{}", fraction->get()) : text_of(node));
  }
}

const Option& option_for(std::string_view written, const Grammar& grammar) {
  std::string key(written);
  std::vector<std::string_view> known(user_keys.begin(), user_keys.end());
  known.insert(known.end(), site_keys.begin(), site_keys.end());
  for (const Option* option : grammar.options()) known.push_back(option->name);
  const std::string_view nearest = nearest_name(key, known);
  std::ranges::replace(key, '_', '-');
  try {
    return grammar.option(key);
  } catch (const BadInput&) {
    throw BadInput(
        fmt::format("unknown key{}{}", nearest.empty() ? "" : "; the nearest is ", nearest));
  }
}

void read_default(const Option& option, const toml::node& node, std::string place, Settings& into) {
  if (option.is(Option::steering) || option.is(Option::command_line_only)) {
    throw BadInput("this option cannot have a default");
  }
  Setting setting{&option, std::nullopt, Origin::configuration, std::move(place)};
  if (option.arity() == Arity::none || (option.arity() == Arity::optional && node.is_boolean())) {
    if (!truth_of(node)) setting.value = switched_off;
  } else {
    setting.value = fmt::format("{}", fmt::join(list_of(node), ","));
  }
  into.push_back(std::move(setting));
}

[[noreturn]] void reject(const std::string& path, const toml::source_region& where,
                         std::string_view cause) {
  throw Error(ErrorKind::configuration, fmt::format("{}:{}: {}", path, where.begin.line, cause));
}

struct SectionReader {
  const std::string* path;
  Configuration::Owner owner;
  const Grammar* grammar;

  [[nodiscard]] Preferences read(const toml::table& table, bool top) const {
    Preferences preferences;
    for (const auto& [name, node] : table) {
      const std::string_view key = name.str();
      if (top && key == "cluster" && node.is_table()) continue;
      try {
        if (contains(site_keys, key) && owner != Configuration::Owner::site) {
          throw BadInput("only the site's file can set this");
        }
        if (contains(user_keys, key) || contains(site_keys, key)) {
          read_own_key(key, node, preferences);
          continue;
        }
        const Option& option = option_for(key, *grammar);
        if (!top && option.name == "clusters")
          throw BadInput("this belongs at the top of the file");
        read_default(option, node, fmt::format("{}:{}", *path, name.source().begin.line),
                     preferences.defaults);
      } catch (const BadInput& error) {
        reject(*path, name.source(), fmt::format("{}: {}", quote(key), error.what()));
      }
    }
    return preferences;
  }
};

template <class Value>
void overlay(std::optional<Value>& below, const std::optional<Value>& above) {
  if (above) below = above;
}

}  // namespace

void Configuration::add(std::string_view text, const std::string& path, Owner owner,
                        const Grammar& grammar) {
  toml::table file;
  try {
    file = toml::parse(text);
  } catch (const toml::parse_error& error) {
    reject(path, error.source(),
           contains(text, '\0') ? "this looks like UTF-16: save it as UTF-8" : error.description());
  }
  const SectionReader reader{&path, owner, &grammar};
  sections_.push_back({"", reader.read(file, true)});
  const auto* clusters = file["cluster"].as_table();
  if (clusters == nullptr) return;
  for (const auto& [name, node] : *clusters) {
    if (!node.is_table()) reject(path, name.source(), "expected a section such as [cluster.alpha]");
    sections_.push_back({to_lower(name.str()), reader.read(*node.as_table(), false)});
  }
}

Preferences Configuration::for_cluster(std::string_view name) const {
  Preferences merged;
  for (const auto& [cluster, above] : sections_) {
    if (!cluster.empty() && cluster != name) continue;
    overlay_defaults(merged.defaults, above.defaults);
    overlay(merged.gpus_as_gres, above.gpus_as_gres);
    overlay(merged.sbatch_env, above.sbatch_env);
    overlay(merged.push, above.push);
    overlay(merged.min_poll_interval, above.min_poll_interval);
    overlay(merged.submit, above.submit);
    overlay(merged.inert_spank_plugins, above.inert_spank_plugins);
  }
  return merged;
}

}  // namespace sdirect
