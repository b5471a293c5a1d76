#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/text.hpp"
#include "request/build.hpp"
#include "request/values.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

/// Adds each item of `list` to `to`, behind the prefix.
void add_items(JobSpec::Text& to, const std::string& prefix, const JobSpec::Text& list) {
  if (!list) return;
  for (const std::string_view item : items(*list, ",")) {
    to = fmt::format("{}{}{}{}", to.value_or(""), to ? "," : "",
                     item.starts_with(prefix) ? "" : prefix, item);
  }
}

/// The items of --tres-per-task, into which -c and --gpus-per-task go too.
class TaskResources {
 public:
  TaskResources(const JobSpec& job, const Settings& settings, char separator)
      : settings_(&settings), separator_(separator) {
    const std::string given = job.tres_per_task.value_or("");
    for (const std::string_view item : items(given, ",")) {
      for (const std::string_view kind :
           {"mem", "energy", "node", "billing", "fs", "vmem", "pages", "bb"}) {
        if (to_lower(item).starts_with(kind)) {
          throw BadInput(fmt::format("--tres-per-task cannot ask for {}", kind));
        }
      }
      std::string& added = items_.emplace_back(item);
      if (item.starts_with("gres:") || item.starts_with("license:")) added[item.find(':')] = '/';
    }
  }

  /// Puts in what an option of its own asks for.
  void merge(std::string_view option, const Resource& resource) {
    const std::string item = resource.name + separator_ + resource.count;
    const auto same = find(resource.name);
    const Setting* general = find_setting(*settings_, "tres-per-task");
    if (same == items_.end() || general == nullptr) {
      if (resource.count != "0") items_.insert(items_.begin(), item);
      return;
    }
    const Setting* own = find_setting(*settings_, option);
    if (own->written_by_caller() && general->written_by_caller()) {
      throw BadInput(
          fmt::format("{} and {} exclude each other", own->describe(), general->describe()));
    }
    if (own->origin > general->origin) *same = item;
  }

  std::optional<std::string> count_of(std::string_view name) {
    const auto found = find(name);
    if (found == items_.end()) return std::nullopt;
    return Resource(*found).count;
  }

  /// Binds each task to its own generic resources, unless the job says otherwise.
  void bind(JobSpec::Text& binding) const {
    for (const std::string& item : items_) {
      if (!item.starts_with("gres/")) continue;
      const Resource resource(item);
      const std::string_view name = cut(resource.name, ':').head;
      if (has_text(binding.value_or(""), name.substr(5))) continue;
      binding = fmt::format("{}{}{}:per_task:{}", binding.value_or(""), binding ? "+" : "", name,
                            resource.count);
    }
  }

  [[nodiscard]] JobSpec::Text text() const {
    if (items_.empty()) return std::nullopt;
    return fmt::format("{}", fmt::join(items_, ","));
  }

 private:
  std::vector<std::string>::iterator find(std::string_view name) {
    return std::ranges::find_if(
        items_, [&](const auto& item) { return to_lower(item).starts_with(to_lower(name)); });
  }

  const Settings* settings_;
  char separator_;
  std::vector<std::string> items_;
};

void settle_task_resources(JobSpec& job, const Settings& settings, char separator) {
  TaskResources resources(job, settings, separator);
  if (job.gpus_per_task) {
    const std::vector<std::string_view> kinds = items(*job.gpus_per_task, ",");
    for (const std::string_view kind : kinds) {
      resources.merge("gpus-per-task", Resource(fmt::format("gres/gpu:{}", kind)));
    }
  }
  if (job.cpus_per_task) {
    resources.merge("cpus-per-task", Resource(fmt::format("cpu={}", *job.cpus_per_task)));
  }
  if (const auto cpus = resources.count_of("cpu")) {
    if (job.cpus_per_gpu)
      throw BadInput("--cpus-per-gpu and CPUs for each task exclude each other");
    job.cpus_per_task = static_cast<std::uint16_t>(read_integer(*cpus, 1, 0xfffd));
  }
  resources.bind(job.tres_bind);
  job.tres_per_task = resources.text();
}

}  // namespace

Resource::Resource(std::string_view item) {
  const auto at = item.find_last_of(":=");
  const bool counted = at != std::string_view::npos && at + 1 < item.size() &&
                       is_digit(item[at + 1]) &&
                       item.find_first_not_of("0123456789", at + 1) >= item.size() - 1;
  name = counted ? item.substr(0, at) : item;
  count = counted ? item.substr(at + 1) : "1";
}

void settle_resources(JobSpec& job, const Settings& settings, const Dialect& dialect) {
  const std::string gpu = dialect.gres_prefix + "gpu:";
  add_items(job.tres_per_job, gpu, job.gpus);
  add_items(job.tres_per_socket, gpu, job.gpus_per_socket);
  add_items(job.tres_per_node, gpu, job.gpus_per_node);
  if (to_lower(job.gres.value_or("")) != "none") {
    add_items(job.tres_per_node, dialect.gres_prefix, job.gres);
  }
  if (job.cpus_per_gpu) job.cpus_per_tres = gpu + std::to_string(*job.cpus_per_gpu);
  if (job.memory_per_gpu) job.memory_per_tres = gpu + std::to_string(*job.memory_per_gpu);
  if (job.gpu_frequency) job.tres_frequency = "gpu:" + *job.gpu_frequency;
  if (job.gpu_bind) job.tres_bind = (dialect.tres_separator ? gpu : "gpu:") + *job.gpu_bind;

  if (dialect.tres_separator) {
    settle_task_resources(job, settings, *dialect.tres_separator);
  } else {
    add_items(job.tres_per_task, gpu, job.gpus_per_task);
  }
  if (dialect.enforces_gres_binding && !job.flags.contains("disable-binding")) {
    job.flags.emplace("enforce-binding");
  }
  if (dialect.one_task_per_sharing && !job.flags.contains("multiple-tasks-per-sharing")) {
    job.flags.emplace("one-task-per-sharing");
  }
}

}  // namespace sdirect
