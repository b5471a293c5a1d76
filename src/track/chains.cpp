#include "track/chains.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/text.hpp"

namespace sdirect {
namespace {

using Blocked = std::unordered_map<std::uint32_t, std::uint32_t>;

/// One condition as the controller prints it: "afterok:12_*(unfulfilled)".
struct Condition {
  explicit Condition(std::string_view text) : failed(text.ends_with("(failed)")) {
    const auto [type, target] = cut(text, ':');
    by_task = type == "aftercorr";
    const std::string_view number = target.value_or("");
    job = to_number<std::uint32_t>(number.substr(0, number.find_first_of("_+("))).value_or(0);
  }

  std::uint32_t job = 0;
  bool failed;
  bool by_task = false;
};

class Chains {
 public:
  explicit Chains(std::span<const Record> records) {
    for (const Record& record : records) {
      if (record.status.start_time) started_.insert(record.status.job.id);
      if (!record.status.finished) waiting_[record.status.job.id].push_back(&record);
    }
  }

  Blocked find() {
    // Jobs nearly always depend on older ones, so one pass in order finds all.
    for (std::size_t known = waiting_.size() + 1; known != blocked_.size();) {
      known = blocked_.size();
      for (const auto& [id, parts] : waiting_) {
        std::uint32_t root = 0;
        const auto stuck = [&](const Record* part) { return (root = root_of(*part)) != 0; };
        if (!blocked_.contains(id) && std::ranges::all_of(parts, stuck)) blocked_[id] = root;
      }
    }
    return blocked_;
  }

 private:
  /// 0 if the part may still start.
  [[nodiscard]] std::uint32_t root_of(const Record& part) const {
    if (part.status.state != JobState::pending) return 0;
    if (part.status.reason == failed_dependency) return part.status.job.id;
    const bool one_is_enough = contains(part.dependency, '?');
    std::uint32_t root = 0;
    for (const std::string_view text : items(part.dependency, ",?")) {
      const Condition condition(text);
      const auto upstream = blocked_.find(condition.job);
      // Tasks that ran may yet release their own dependents.
      if (upstream != blocked_.end() && !(condition.by_task && started_.contains(condition.job))) {
        root = upstream->second;
      } else if (one_is_enough && !condition.failed) {
        return 0;
      }
    }
    return root;
  }

  std::map<std::uint32_t, std::vector<const Record*>> waiting_;
  std::set<std::uint32_t> started_;
  Blocked blocked_;
};

}  // namespace

bool needs_attention(std::string_view reason) {
  if (reason == "JobArrayTaskLimit") return false;
  const auto signs = {"Held",       "Hold",       "Partition",      "Limit",
                      "Max",        "Grp",        "BadConstraints", "NotAvail",
                      "NotAllowed", "InvalidQOS", "Deleted",        "NodeDown"};
  return std::ranges::any_of(signs, [&](const char* sign) { return has_text(reason, sign); });
}

Blocked blocked_jobs(std::span<const Record> records) { return Chains(records).find(); }

std::vector<std::uint32_t> unlisted_dependencies(std::span<const Record> records) {
  std::set<std::uint32_t> unlisted;
  for (const Record& record : records) {
    if (record.status.state != JobState::pending) continue;
    for (const std::string_view text : items(record.dependency, ",?")) {
      if (const Condition condition(text); condition.job != 0 && !condition.failed)
        unlisted.insert(condition.job);
    }
  }
  for (const Record& record : records) unlisted.erase(record.status.job.id);
  return {unlisted.begin(), unlisted.end()};
}

}  // namespace sdirect
