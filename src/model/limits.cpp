#include "model/limits.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "model/resources.hpp"
#include "model/text.hpp"

namespace sdirect {
namespace {

template <class Value, std::size_t size>
using Signs = std::array<std::pair<std::string_view, Value>, size>;

template <class Value, std::size_t size>
std::optional<Value> first_sign(std::string_view reason, const Signs<Value, size>& signs) {
  for (const auto& [sign, value] : signs) {
    if (has_text(reason, sign)) return value;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> asked_of(const Allowance& allowance, const Demand& demand) {
  if (allowance.resource == "jobs") return 1;
  if (allowance.resource == "time") return demand.minutes;
  const std::uint64_t all = amount_in(demand.resources, allowance.resource).value_or(0);
  if (allowance.measure != Measure::amount)
    return demand.minutes ? std::optional(all * *demand.minutes) : std::nullopt;
  if (allowance.per != Per::node && allowance.per != Per::cpu) return all;
  const auto parts = amount_in(demand.resources, allowance.per == Per::node ? "node" : "cpu");
  return all / std::max<std::uint64_t>(parts.value_or(1), 1);
}

std::uint64_t used_of(const Allowance& allowance, const Demand& demand) {
  std::string key;
  if (allowance.per == Per::user) key = std::to_string(demand.owner);
  if (allowance.per == Per::account) key = demand.account;
  const auto found = allowance.used.find(key);
  return found != allowance.used.end() ? found->second : 0;
}

std::string in_words(const Allowance& allowance, std::uint64_t asked, std::uint64_t used) {
  constexpr std::array scopes{"for a job",  "for a job",      "on a node", "for a CPU",
                              "for a user", "for an account", "in all"};
  const auto amount = [&](std::uint64_t number) {
    return allowance.measure == Measure::amount
               ? amount_in_words(number, allowance.resource)
               : fmt::format("{} {}-minutes", number, allowance.resource);
  };
  const std::string rule =
      fmt::format("{} {} {} {}", allowance.holder,
                  allowance.per == Per::job_at_least ? "needs at least" : "allows",
                  amount(allowance.limit), scopes.at(static_cast<std::size_t>(allowance.per)));
  if (allowance.resource == "jobs")
    return fmt::format("{}, and {} {} running", rule, used, used == 1 ? "is" : "are");
  if (used == 0) return fmt::format("it asks for {}, and {}", amount(asked), rule);
  return fmt::format("it asks for {} on top of {} in use, and {}", amount(asked), amount(used),
                     rule);
}

}  // namespace

std::optional<LimitKind> limit_in_reason(std::string_view reason) {
  if (reason == "PartitionTimeLimit")
    return LimitKind{.holder = Holder::partition, .resource = "time"};
  if (reason == "PartitionNodeLimit")
    return LimitKind{.holder = Holder::partition, .resource = "node"};
  if (reason == "MaxMemPerLimit") return LimitKind{.holder = Holder::partition, .resource = "mem"};
  if (reason == "PartitionConfig") return LimitKind{.holder = Holder::partition};

  const bool of_association = reason.starts_with("Assoc");
  if (!of_association && !reason.starts_with("QOS") && !reason.starts_with("Max"))
    return std::nullopt;
  // The others are made of these pieces, as QOSMaxCpuPerUserLimit is.
  constexpr Signs<Per, 6> scopes{{{"Grp", Per::group},
                                  {"QOSMin", Per::job_at_least},
                                  {"PerUser", Per::user},
                                  {"PerAccount", Per::account},
                                  {"PerNode", Per::node},
                                  {"AssocMaxJobs", Per::group}}};
  constexpr Signs<Measure, 2> measures{
      {{"RunMin", Measure::running_minutes}, {"Minutes", Measure::minutes}}};
  constexpr Signs<std::string_view, 12> resources{{{"Cpu", "cpu"},
                                                   {"CPU", "cpu"},
                                                   {"Mem", "mem"},
                                                   {"GRES", "gres/"},
                                                   {"License", "license/"},
                                                   {"Billing", "billing"},
                                                   {"Energy", "energy"},
                                                   {"BB", "bb/"},
                                                   {"Unknown", ""},
                                                   {"Wall", "time"},
                                                   {"Jobs", "jobs"},
                                                   {"Node", "node"}}};
  const auto resource = first_sign(reason, resources);
  if (!resource || has_text(reason, "Submit") || has_text(reason, "PoweredUp")) return std::nullopt;
  return LimitKind{of_association ? Holder::association : Holder::qos,
                   first_sign(reason, scopes).value_or(Per::job),
                   first_sign(reason, measures).value_or(Measure::amount), *resource};
}

std::string broken_limit(const LimitKind& kind, const Demand& demand,
                         std::span<const Allowance> allowances) {
  for (const Allowance& allowance : allowances) {
    if (allowance.per != kind.per.value_or(allowance.per) || allowance.measure != kind.measure ||
        !allowance.resource.starts_with(kind.resource))
      continue;
    const auto asked = asked_of(allowance, demand);
    if (!asked) continue;
    const std::uint64_t used = used_of(allowance, demand);
    const bool broken = allowance.per == Per::job_at_least
                            ? *asked < allowance.limit
                            : *asked > 0 && *asked + used > allowance.limit;
    if (broken) return in_words(allowance, *asked, used);
  }
  return {};
}

}  // namespace sdirect
