#include "sdirect/duration.hpp"

#include <array>
#include <ctime>
#include <string>

#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect {

std::chrono::milliseconds parse_duration(std::string_view text) {
  struct Unit {
    std::string_view name;
    double milliseconds;
  };
  static constexpr auto units = std::to_array<Unit>({{"ms", 1},
                                                     {"s", 1e3},
                                                     {"m", 6e4},
                                                     {"min", 6e4},
                                                     {"h", 3.6e6},
                                                     {"d", 8.64e7},
                                                     {"w", 6.048e8}});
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
  return std::chrono::round<std::chrono::milliseconds>(
      std::chrono::duration<double, std::milli>(total));
}

std::string format_duration(std::chrono::seconds time) {
  std::string text;
  auto rest = time.count();
  for (const auto& [size, unit] : {std::pair{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}) {
    if (rest >= size) text += std::to_string(rest / size) + unit;
    rest %= size;
  }
  return text.empty() ? "0s" : text;
}

std::chrono::sys_seconds parse_past_time(std::string_view text) {
  using namespace std::chrono;
  const std::string whole(text);
  for (const std::string_view format : {"%F", "%FT%R", "%F %R", "%FT%T", "%F %T", "%FT%T%z"}) {
    std::tm time{};
    const char* end = strptime(whole.c_str(), format.data(), &time);
    if (end != whole.c_str() + whole.size()) continue;
    time.tm_isdst = -1;
    const seconds offset(time.tm_gmtoff);
    return format.ends_with('z') ? sys_seconds(seconds(timegm(&time))) - offset
                                 : sys_seconds(seconds(std::mktime(&time)));
  }
  try {
    return floor<seconds>(system_clock::now()) - ceil<seconds>(parse_duration(text));
  } catch (const BadInput&) {
    throw BadInput(
        quote(text) +
        " is no duration such as 2h or 7d, and no time such as 2030-01-31 or 2030-01-31T09:00");
  }
}

}  // namespace sdirect
