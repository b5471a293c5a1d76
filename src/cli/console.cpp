#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <system_error>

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
  return continued && !c1_control ? length : 0;
}

}  // namespace

void print(std::string_view line) {
  // flush() reports what fails here.
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stdout));
  static_cast<void>(std::fputc('\n', stdout));
}

void flush() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  std::clearerr(stdout);
  throw OutputError("cannot write to standard output: " + cause);
}

void say(std::string_view message) {
  static_cast<void>(std::fputs(fmt::format("sdirect: {}\n", printable(message)).c_str(), stderr));
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = safe_length(text);
    if (length == 0) shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    shown += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string timestamp(std::chrono::sys_seconds time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace sdirect::cli
