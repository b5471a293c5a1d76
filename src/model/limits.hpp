#pragma once

// The limits that keep a job waiting. Slurm's reason names only their kind.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sdirect {

/// What a waiting job asks for, and under which names.
struct Demand {
  std::uint32_t owner = 0;
  std::uint32_t association = 0;
  std::string account{};
  std::string qos{};
  /// As amount_in() reads it.
  std::string resources{};
  std::optional<std::uint64_t> minutes{};
};

enum class Holder : std::uint8_t { partition, qos, association };

/// What a limit is counted over.
enum class Per : std::uint8_t { job, job_at_least, node, cpu, user, account, group };

enum class Measure : std::uint8_t {
  amount,
  /// The amount times the time limit, on top of all that was ever used.
  minutes,
  /// The same, on top of what the running jobs may still use.
  running_minutes,
};

/// One limit that is set.
struct Allowance {
  /// "QOS normal".
  std::string holder;
  Per per = Per::job;
  Measure measure = Measure::amount;
  std::string resource{};
  std::uint64_t limit = 0;
  /// By user id or account where the limit is for each; else under "".
  std::map<std::string, std::uint64_t> used{};
};
using Allowances = std::vector<Allowance>;

/// The kind of limit that a reason names.
struct LimitKind {
  Holder holder = Holder::qos;
  /// Empty for any.
  std::optional<Per> per{};
  Measure measure = Measure::amount;
  /// How the resource's name starts.
  std::string_view resource{};
};

std::optional<LimitKind> limit_in_reason(std::string_view reason);

/// The first limit of the kind that the demand breaks, with both numbers; empty if none does.
std::string broken_limit(const LimitKind& kind, const Demand& demand,
                         std::span<const Allowance> allowances);

}  // namespace sdirect
