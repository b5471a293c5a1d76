#include "sdirect/duration.hpp"

#include <array>
#include <cmath>

#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect {

std::chrono::milliseconds parse_duration(std::string_view text) {
  struct Unit {
    std::string_view name;
    double milliseconds;
  };
  static constexpr auto units = std::to_array<Unit>(
      {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 3.6e6}, {"d", 8.64e7}});
  constexpr double century = 100 * 365 * 8.64e7;
  constexpr std::string_view numerals = "0123456789.";

  double total = 0;
  std::string_view rest = text;
  do {
    const auto unit_start = std::min(rest.find_first_not_of(numerals), rest.size());
    const auto unit_end = std::min(rest.find_first_of(numerals, unit_start), rest.size());
    const auto number = to_number<double>(rest.substr(0, unit_start));
    const bool bare = unit_start == text.size();
    const auto* unit = std::ranges::find(
        units, bare ? "s" : rest.substr(unit_start, unit_end - unit_start), &Unit::name);
    if (!number || unit == units.end()) {
      throw BadInput(quote(text) + " is not a duration such as 250ms, 30s, 10m or 1h30m");
    }
    total += *number * unit->milliseconds;
    rest.remove_prefix(unit_end);
  } while (!rest.empty());
  if (total > century) throw BadInput(quote(text) + " is over the limit of 100 years");
  return std::chrono::milliseconds(std::llround(total));
}

}  // namespace sdirect
