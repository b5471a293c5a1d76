#include "request/gpus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "model/text.hpp"
#include "request/values.hpp"

namespace sdirect {
namespace {

constexpr std::array<std::string_view, 4> gpu_options{"gpus-per-node", "gpus-per-task",
                                                      "gpus-per-socket", "gpus"};

using Count = std::optional<std::int64_t>;

Count exact_quotient(Count total, Count parts) {
  if (!total || !parts || *parts == 0 || *total % *parts != 0) return std::nullopt;
  return *total / *parts;
}

/// The GPUs of all types in an option's value, each as "TYPE:" or "" and a count.
std::vector<std::pair<std::string, std::int64_t>> gpus_in(const Setting& setting) {
  std::vector<std::pair<std::string, std::int64_t>> gpus;
  const std::string value = setting.value.value_or("");
  for (const std::string_view item : items(value, ",")) {
    const auto type = item.substr(0, item.rfind(':') + 1);
    const auto count = to_number<std::uint32_t>(item.substr(type.size()));
    if (!count) throw BadInput(setting.describe() + ": expected N or TYPE:N");
    gpus.emplace_back(type, *count);
  }
  return gpus;
}

Count count_of(const Settings& settings, std::string_view name) {
  const Setting* setting = find_setting(settings, name);
  if (setting == nullptr) return std::nullopt;
  if (!name.starts_with("gpus")) return read_integer(setting->value.value_or(""), 0, 0x7fffffff);
  std::int64_t total = 0;
  for (const auto& gpus : gpus_in(*setting)) total += gpus.second;
  return total;
}

Count either(Count first, Count second) { return first ? first : second; }

/// The counts that the request fixes, in so many words or through its GPUs.
struct Layout {
  explicit Layout(const Settings& settings) {
    const Count gpus = count_of(settings, "gpus");
    const Count gpus_per_node = count_of(settings, "gpus-per-node");
    const Count gpus_per_task = count_of(settings, "gpus-per-task");
    sockets = count_of(settings, "sockets-per-node");
    tasks = either(count_of(settings, "ntasks"), exact_quotient(gpus, gpus_per_task));
    tasks_per_node =
        either(count_of(settings, "ntasks-per-node"), exact_quotient(gpus_per_node, gpus_per_task));

    // Each node needs a task, and a GPU if there are any.
    const bool one_node = tasks == 1 || (gpus ? gpus <= 1 : !tasks);
    nodes = exact_quotient(gpus, gpus_per_node);
    if (const auto text = value_of(settings, "nodes")) {
      fit_into(read_node_range(*text));
    } else if (!nodes) {
      nodes = one_node ? 1 : exact_quotient(tasks, tasks_per_node);
    }

    if (!tasks) {
      tasks_per_node = tasks_per_node.value_or(1);
    } else if (nodes || !exact_quotient(tasks, tasks_per_node)) {
      // Beside --ntasks, --ntasks-per-node is only the most that a node takes.
      tasks_per_node = exact_quotient(tasks, nodes);
    }
  }

  void fit_into(const NodeRange& range) {
    if (nodes) {
      if (nodes < range.lowest || (range.highest != 0 && nodes > range.highest)) nodes.reset();
    } else if (range.lowest == range.highest) {
      nodes = std::min<std::int64_t>(range.lowest, tasks.value_or(range.lowest));
    }
  }

  Count nodes;
  Count tasks;
  Count tasks_per_node;
  Count sockets;
};

/// A number on each node says less than the options that it replaces. These say the rest.
std::vector<std::pair<std::string_view, Count>> counts_to_pin(const Settings& settings) {
  const Layout layout(settings);
  const bool per_task = find_setting(settings, "gpus-per-task") != nullptr;
  if (!per_task && find_setting(settings, "gpus") == nullptr) return {};
  const bool one_node_anyway =
      layout.nodes == 1 && layout.tasks <= 1 && find_setting(settings, "nodes") == nullptr;
  const bool even_anyway = layout.tasks_per_node == 1 || (layout.nodes == 1 && layout.tasks);
  return {{"nodes", one_node_anyway ? std::nullopt : layout.nodes},
          {"ntasks", layout.tasks},
          {"ntasks-per-node", per_task && !even_anyway ? layout.tasks_per_node : std::nullopt}};
}

std::int64_t per_node(const Setting& setting, std::int64_t count, const Layout& layout) {
  const auto need = [&](Count number, std::string_view advice) {
    if (!number) {
      throw BadInput(
          fmt::format("this cluster takes GPUs only as a number on each node, which {} "
                      "does not settle: {}",
                      setting.describe(), advice));
    }
    return *number;
  };
  const std::string_view name = setting.option->name;
  if (name == "gpus-per-node") return count;
  if (name == "gpus-per-socket") return count * need(layout.sockets, "add --sockets-per-node");
  if (name == "gpus-per-task") {
    return count * need(layout.tasks_per_node, "add an --ntasks-per-node that divides the tasks");
  }
  return need(exact_quotient(count, layout.nodes), "add a --nodes that divides the GPUs");
}

std::string as_gres(const Setting& setting, const Layout& layout) {
  std::vector<std::string> resources;
  for (const auto& [type, count] : gpus_in(setting)) {
    resources.push_back(fmt::format("gpu:{}{}", type, per_node(setting, count, layout)));
  }
  return fmt::format("{}", fmt::join(resources, ","));
}

}  // namespace

bool needs_gpu_scheduling(const Settings& settings) {
  return std::ranges::any_of(std::span(gpu_options).subspan(1), [&](std::string_view name) {
    return find_setting(settings, name) != nullptr;
  });
}

void rewrite_gpus_as_gres(Settings& settings, const Grammar& grammar) {
  std::optional<Setting> first;
  std::string gpus;
  const auto agree = [&](const Setting& setting, const std::string& gres) {
    if (gres == gpus) return;
    throw BadInput(fmt::format("{} means --gres={}, which disagrees with {}", first->describe(),
                               gpus, setting.describe()));
  };
  for (const std::string_view name : gpu_options) {
    const Setting* setting = find_setting(settings, name);
    if (setting == nullptr) continue;
    const std::string gres = as_gres(*setting, Layout(settings));
    if (!first) {
      first = *setting;
      gpus = gres;
    }
    agree(*setting, gres);
  }
  if (!first) return;

  std::string gres = gpus;
  if (const Setting* given = find_setting(settings, "gres")) {
    const std::string value = given->value.value_or("");
    for (const std::string_view item : items(value, ",")) {
      if (cut(item, ':').head == "gpu") {
        agree(*given, std::string(item));
      } else if (to_lower(item) != "none") {
        gres.append(",").append(item);
      }
    }
  }
  const std::string source = first->describe();
  const auto replace = [&](std::string_view name, const std::string& value) {
    if (value_of(settings, name) == value) return;
    std::erase_if(settings, [&](const Setting& setting) { return setting.option->name == name; });
    settings.push_back({&grammar.option(name), value, Origin::flag, source, true});
  };
  for (const auto& [name, count] : counts_to_pin(settings)) {
    if (count) replace(name, std::to_string(*count));
  }
  replace("gres", gres);
  std::erase_if(settings,
                [](const Setting& setting) { return contains(gpu_options, setting.option->name); });
}

}  // namespace sdirect
