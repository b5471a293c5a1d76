#include "model/resources.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "sdirect/duration.hpp"

namespace sdirect {

std::optional<std::uint64_t> amount_in(std::string_view list, std::string_view resource) {
  for (std::optional rest = list; rest;) {
    const auto [item, tail] = cut(*rest, ',');
    rest = tail;
    auto [name, text] = cut(item, '=');
    if (name != resource || !text || text->empty()) continue;
    const auto unit = std::string_view("MGTP").find(text->back());
    if (unit == std::string_view::npos) return to_number<std::uint64_t>(*text);
    const auto size = to_number<double>(text->substr(0, text->size() - 1));
    const double mebibytes = size.value_or(-1) * static_cast<double>(1U << (10 * unit));
    if (mebibytes >= 0 && mebibytes < 1e18) return static_cast<std::uint64_t>(mebibytes);
  }
  return std::nullopt;
}

std::string amount_in_words(std::uint64_t amount, std::string_view resource) {
  const char* plural = amount == 1 ? "" : "s";
  if (resource == "time") return format_duration(std::chrono::minutes(amount));
  if (resource == "cpu") return fmt::format("{} CPU{}", amount, plural);
  if (resource == "node") return fmt::format("{} node{}", amount, plural);
  if (resource == "jobs") return fmt::format("{} running job{}", amount, plural);
  if (resource != "mem") return fmt::format("{} {}", amount, resource);
  const bool whole_gibibytes = amount != 0 && amount % 1024 == 0;
  return fmt::format("{}{} of memory", whole_gibibytes ? amount / 1024 : amount,
                     whole_gibibytes ? 'G' : 'M');
}

}  // namespace sdirect
