#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <array>
#include <cstdlib>

namespace sdirect::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Tone tone_of(const JobStatus& status) {
  if (status.succeeded()) return Tone::good;
  if (status.finished || status.error) return Tone::bad;
  return status.state == JobState::pending ? Tone::waiting : Tone::busy;
}

std::optional<Terminal> Terminal::of(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return std::nullopt;
  Terminal terminal;
  if (size.ws_col != 0) terminal.columns = size.ws_col;
  if (size.ws_row != 0) terminal.rows = size.ws_row;
  terminal.capable = variable("TERM") != "dumb";
  terminal.colour = terminal.capable && variable("NO_COLOR").empty();
  return terminal;
}

std::string Terminal::paint(std::string_view text, Tone tone) const {
  constexpr std::array codes{0, 32, 31, 36, 33, 1};
  if (!colour || tone == Tone::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

}  // namespace sdirect::cli
