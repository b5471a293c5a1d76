#include "request/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <limits>

#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

constexpr std::int64_t largest_count = std::numeric_limits<std::int32_t>::max() - 1;

std::optional<std::int64_t> signed_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  return to_number<std::int64_t>(text);
}

struct Quantity {
  std::optional<std::int64_t> number;
  std::string unit;
};

Quantity read_quantity(std::string_view text) {
  const auto unit = std::min(text.find_first_not_of(" +0123456789"), text.size());
  return {signed_number(text.substr(0, unit)), to_lower(text.substr(unit))};
}

}  // namespace

std::int64_t read_integer(std::string_view text, std::int64_t lowest, std::int64_t highest) {
  const auto number = signed_number(text);
  if (!number || *number < lowest || *number > highest) {
    throw BadInput(fmt::format("expected a whole number from {} to {}", lowest, highest));
  }
  return *number;
}

std::uint32_t read_scaled_count(std::string_view text) {
  const auto [number, unit] = read_quantity(trim(text));
  const std::int64_t scale = unit.empty() ? 1 : 1024 * (unit == "m" ? 1024 : 1);
  if (!number || (!unit.empty() && unit != "k" && unit != "m") || *number > largest_count / scale) {
    throw BadInput("expected a count such as 4, or a range such as 2-8");
  }
  return static_cast<std::uint32_t>(*number * scale);
}

std::uint64_t read_mebibytes(std::string_view text) {
  const auto [number, unit] = read_quantity(text);
  const auto scale = std::string_view("kmgt").find(unit.empty() ? 'm' : unit.front());
  constexpr std::int64_t largest = std::int64_t{1} << 42U;
  if (!number || *number > largest || scale == std::string_view::npos ||
      (unit.size() > 1 && unit.substr(1) != "b")) {
    throw BadInput("expected a whole number with K, M, G or T, such as 1500M");
  }
  const auto amount = static_cast<std::uint64_t>(*number);
  return scale == 0 ? (amount + 1023) / 1024 : amount << (10 * (scale - 1));
}

std::optional<std::uint32_t> read_seconds(std::string_view text) {
  if (const std::string word = to_lower(text);
      word == "-1" || word == "infinite" || word == "unlimited") {
    return std::nullopt;
  }
  const auto reject = [] {
    return BadInput("expected MINUTES, MM:SS, HH:MM:SS, DAYS-HH[:MM[:SS]] or UNLIMITED");
  };
  const auto [head, after_days] = cut(text, '-');
  std::vector<std::string_view> fields = split(after_days.value_or(head), ':');
  if (fields.size() > 3) throw reject();
  if (after_days == "") fields.clear();
  // A clock of two fields or fewer starts with minutes, unless days come before it.
  if (!after_days && fields.size() < 3) fields.insert(fields.begin(), "0");
  fields.insert(fields.begin(), after_days ? head : "0");

  constexpr std::array<std::int64_t, 4> units{86400, 3600, 60, 1};
  std::int64_t seconds = 0;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const auto number = to_number<std::uint32_t>(fields[at]);
    if (!number) throw reject();
    seconds += *number * units.at(at);
  }
  if (seconds > largest_count) throw BadInput("expected a time below 68 years, or UNLIMITED");
  return static_cast<std::uint32_t>(seconds);
}

IndexSet read_array(std::string_view text) {
  // The controller passes over brackets and empty items.
  std::string indices;
  for (std::string_view item : split(text, ',')) {
    item = cut(item, '%').head;
    if (item.starts_with('[')) item.remove_prefix(1);
    if (item.ends_with(']')) item.remove_suffix(1);
    if (!item.empty()) indices.append(indices.empty() ? "" : ",").append(trim(item));
  }
  return IndexSet::parse(indices);
}

NodeRange read_node_range(std::string_view text) {
  if (text.find_first_of(",:") != std::string_view::npos) {
    IndexSet counts = IndexSet::parse(text);
    // In sbatch, a range with a step stops short of its upper end.
    const auto [range, step] = cut(text, ':');
    if (step && counts.size() > 1)
      counts = counts - IndexSet::parse(cut(range, '-').tail.value_or(range));
    return {*counts.begin(), *std::prev(counts.end()), fmt::format("{}", fmt::join(counts, ","))};
  }
  const auto [first, last] = cut(text, '-');
  const std::uint32_t lowest = read_scaled_count(first);
  const std::uint32_t highest = last ? read_scaled_count(*last) : lowest;
  if (highest != 0 && highest < lowest) throw BadInput("expected the lower count first");
  return {lowest, highest};
}

}  // namespace sdirect
