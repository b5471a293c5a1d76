#include "cli/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <clocale>
#include <cwchar>

namespace sdirect::cli {
namespace {

/// The length of the character that starts the text, or 0 if it is not safe to show.
std::size_t safe_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (lead < 0xc2 || length > 4 || length > text.size()) return 0;
  const bool continued = std::ranges::all_of(
      text.substr(1, length - 1), [](unsigned char byte) { return std::countl_one(byte) == 1; });
  const bool c1_control = lead == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0;
  // These would reorder the rest of the line.
  const std::string_view character = text.substr(0, length);
  // NOLINTBEGIN(misc-misleading-bidirectional): they are escaped here
  const bool reorders = (character >= "\xe2\x80\xa8" && character <= "\xe2\x80\xae") ||
                        (character >= "\xe2\x81\xa6" && character <= "\xe2\x81\xa9");
  // NOLINTEND(misc-misleading-bidirectional)
  return continued && !c1_control && !reorders ? length : 0;
}

struct Span {
  std::size_t bytes = 0;
  std::size_t columns = 0;
};

/// The longest start of the text that fits.
Span fitting(std::string_view text, std::size_t width) {
  if (is_plain_ascii(text)) return {std::min(text.size(), width), std::min(text.size(), width)};
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = uselocale(utf8);
  Span span;
  while (span.bytes < text.size()) {
    const std::string_view rest = text.substr(span.bytes);
    wchar_t character = 0;
    std::mbstate_t state{};
    std::mbrtowc(&character, rest.data(), rest.size(), &state);
    const int known = character != 0 ? wcwidth(character) : -1;
    const auto columns = static_cast<std::size_t>(known < 0 ? 2 : known);
    if (span.columns + columns > width) break;
    span = {span.bytes + std::max<std::size_t>(safe_length(rest), 1), span.columns + columns};
  }
  uselocale(before);
  return span;
}

}  // namespace

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = safe_length(text);
    if (length == 0) shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    shown += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::size_t width_of(std::string_view text) { return fitting(text, text.size() * 2).columns; }

std::string shortened(std::string_view text, std::size_t width) {
  if (fitting(text, width).bytes == text.size()) return std::string(text);
  const std::size_t dots = std::min<std::size_t>(width, 3);
  return std::string(text.substr(0, fitting(text, width - dots).bytes)).append(dots, '.');
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  width = std::max<std::size_t>(width, 2);
  do {
    // The bound keeps a long text from being measured again for each line.
    std::size_t end = fitting(text.substr(0, (width + 1) * 8), width).bytes;
    const std::size_t space = text.substr(0, end + 1).rfind(' ');
    if (end < text.size() && space != std::string_view::npos && space > 0) end = space;
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    if (text.starts_with(' ')) text.remove_prefix(1);
  } while (!text.empty());
  return lines;
}

std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size(); start += pieces.back().size() + 1)
    pieces.push_back(text.substr(start, text.find(separator, start) - start));
  return pieces;
}

std::string timestamp(std::chrono::sys_seconds time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

std::string clock_time(std::chrono::seconds time) {
  const std::chrono::hh_mm_ss clock(std::max(time, std::chrono::seconds(0)));
  return fmt::format("{}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count());
}

}  // namespace sdirect::cli
