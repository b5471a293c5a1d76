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

std::int64_t read_count(std::string_view text) { return read_integer(text, 0, 0x7fffffff); }

Count exact_quotient(Count total, Count parts) {
  if (!total || !parts || *parts == 0 || *total % *parts != 0) return std::nullopt;
  return *total / *parts;
}

/// The counts that the request fixes.
struct Layout {
  explicit Layout(const Settings& settings) {
    const auto count = [&](std::string_view name) -> Count {
      const auto value = value_of(settings, name);
      return value ? Count(read_count(*value)) : std::nullopt;
    };
    const Count tasks = count("ntasks");
    const auto range = value_of(settings, "nodes");
    sockets = count("sockets-per-node");
    tasks_per_node = count("ntasks-per-node");
    if (range) {
      const NodeRange read = read_node_range(*range);
      if (read.lowest == read.highest) nodes = std::min<std::int64_t>(read.lowest, tasks.value_or(read.lowest));
    } else if (tasks == 1 || (!tasks && tasks_per_node)) {
      nodes = 1;
    } else {
      nodes = exact_quotient(tasks, tasks_per_node);
    }
    if (!tasks) {
      tasks_per_node = tasks_per_node.value_or(1);
    } else if (nodes) {
      // Beside --ntasks, --ntasks-per-node is only the most that a node takes.
      tasks_per_node = exact_quotient(tasks, nodes);
    } else if (exact_quotient(tasks, tasks_per_node) == std::nullopt) {
      tasks_per_node.reset();
    }
    single_node = !range && !tasks;
  }

  Count nodes;
  Count tasks_per_node;
  Count sockets;
  /// Nothing asks for a second node.
  bool single_node = false;
};

std::int64_t per_node(const Setting& setting, std::int64_t count, const Layout& layout) {
  const auto need = [&](Count number, std::string_view advice) {
    if (!number) {
      throw BadInput(fmt::format("this cluster takes GPUs only as a number on each node, which {} "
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
  if (count <= 1 && layout.single_node) return count;
  return need(exact_quotient(count, layout.nodes), "add a --nodes that divides the GPUs");
}

std::string as_gres(const Setting& setting, const Layout& layout) {
  std::vector<std::string> resources;
  const std::string value = setting.value.value_or("");
  for (const std::string_view item : items(value, ",")) {
    const auto type = item.substr(0, item.rfind(':') + 1);
    const auto count = to_number<std::uint32_t>(item.substr(type.size()));
    if (!count) throw BadInput(setting.describe() + ": expected N or TYPE:N");
    resources.push_back(fmt::format("gpu:{}{}", type, per_node(setting, *count, layout)));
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
  std::erase_if(settings, [](const Setting& setting) {
    return setting.option->name == "gres" || contains(gpu_options, setting.option->name);
  });
  settings.push_back({&grammar.option("gres"), gres, Origin::flag, source, true});
}

}  // namespace sdirect
