#include "request/dependency.hpp"

#include <utility>

#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

bool is_job(std::string_view word) {
  const auto end = word.find_first_not_of("0123456789");
  return word == "self" ||
         (end != 0 && (end == std::string_view::npos || contains("_+;(", word[end])));
}

void add_targets(std::string_view cluster, std::string_view word, Dependency::Condition& into) {
  const std::string_view reference = word.substr(0, word.find_first_of("+("));
  const std::string delay(word.substr(reference.size()));
  std::string text = cluster.empty() ? "" : std::string(cluster) + ":";
  text += reference.ends_with("_*") ? reference.substr(0, reference.size() - 2) : reference;
  JobId job = reference == "self" ? JobId::self() : JobId::parse(text);

  const IndexSet tasks = std::exchange(job.tasks, {});
  // Slurm takes no range here, so each task is spelled out.
  constexpr std::size_t most_targets = 100'000;
  if (into.targets.size() + tasks.size() > most_targets)
    throw BadInput("a condition can name at most 100,000 jobs or tasks");
  if (tasks.empty()) into.targets.push_back({job, delay});
  for (const std::uint32_t task : tasks) {
    job.task = task;
    into.targets.push_back({job, delay});
  }
}

Dependency::Condition read_condition(std::string_view text) {
  const std::vector<std::string_view> words = items(text, ":");
  Dependency::Condition condition;
  std::string_view cluster;
  for (const std::string_view& word : words) {
    const bool typed = to_lower(word).starts_with("after") || to_lower(word) == "singleton" ||
                       to_lower(word) == "expand";
    if (&word == words.data() && typed) {
      condition.type = word;
    } else if (is_job(word)) {
      add_targets(std::exchange(cluster, {}), word, condition);
    } else if (cluster.empty()) {
      cluster = word;
    } else {
      break;
    }
  }
  if (!cluster.empty() || (condition.targets.empty() && to_lower(condition.type) != "singleton")) {
    throw BadInput(quote(text) +
                   " is no dependency such as afterok:12 or afterany:alpha:12:alpha:13");
  }
  return condition;
}

}  // namespace

Dependency Dependency::parse(std::string_view text) {
  Dependency dependency;
  // Both are Slurm's ways to say that there is none.
  if (text.empty() || text == "0") return dependency;
  dependency.any = items(text, "?").size() > 1;
  for (const std::string_view item : items(text, ",?")) {
    dependency.conditions.push_back(read_condition(item));
    for (const Target& target : dependency.conditions.back().targets) {
      dependency.changed = dependency.changed || !target.job.cluster.empty();
    }
  }
  dependency.changed = dependency.changed || has_text(text, "self") || contains(text, '[');
  return dependency;
}

std::string Dependency::to_string() const {
  std::string text;
  for (const Condition& condition : conditions) {
    if (!text.empty()) text += any ? '?' : ',';
    text += condition.type.empty() ? "afterany" : condition.type;
    for (Target target : condition.targets) {
      target.job.cluster.clear();
      text.append(":").append(target.job.to_string()).append(target.delay);
    }
  }
  return text;
}

}  // namespace sdirect
