#include "cli/live.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <csignal>

namespace sdirect::cli {
namespace {

constexpr std::string_view wipe = "\r\x1b[J";
constexpr std::chrono::milliseconds frame_time(200);

std::recursive_mutex screen;
/// Only the main thread sets it.
Live* shown = nullptr;

/// Where there are lines to wipe; -1 if there are none.
std::atomic<int> drawn_on = -1;

/// On Ctrl-Z, the shell would write over the lines.
void wipe_and_stop(int signal) {
  const int saved = errno;
  if (const int descriptor = drawn_on.exchange(-1); descriptor >= 0) {
    [[maybe_unused]] const ssize_t written = write(descriptor, wipe.data(), wipe.size());
  }
  struct sigaction ours{};
  const struct sigaction usual{};
  sigaction(signal, &usual, &ours);
  static_cast<void>(std::raise(signal));
  sigaction(signal, &ours, nullptr);
  errno = saved;
}

void catch_stops() {
  struct sigaction action{};
  sigaction(SIGTSTP, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return;
  action.sa_handler = wipe_and_stop;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(SIGTSTP, &action, nullptr);
}

}  // namespace

bool Live::possible(int descriptor) {
  const std::optional<Terminal> terminal = Terminal::of(descriptor);
  return terminal && terminal->capable;
}

std::unique_lock<std::recursive_mutex> Live::lock() { return std::unique_lock(screen); }

Live::Live(int descriptor, Draw draw, std::chrono::milliseconds delay)
    : descriptor_(descriptor), draw_(std::move(draw)) {
  shown = this;
  catch_stops();
  thread_ = std::jthread([this, delay](const std::stop_token& stop) {
    auto held = lock();
    std::condition_variable_any never;
    for (auto pause = delay;
         !never.wait_for(held, stop, pause, [&] { return stop.stop_requested(); });
         pause = frame_time)
      refresh();
  });
}

Live::~Live() {
  thread_.request_stop();
  thread_.join();
  shown = nullptr;
  if (!frame_.empty()) send(wipe);
}

void Live::send(std::string_view text) const {
  // In the background, the lines would run over the shell's.
  const pid_t foreground = tcgetpgrp(descriptor_);
  if (foreground > 0 && foreground != getpgrp()) return;
  drawn_on = text == wipe ? -1 : descriptor_;
  while (!text.empty()) {
    const ssize_t count = write(descriptor_, text.data(), text.size());
    if (count <= 0) return;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
}

// The cursor rests at the start of the lines, where it stays even if a resize wraps them.
void Live::refresh() {
  const Terminal terminal = Terminal::of(descriptor_).value_or(Terminal());
  const Lines lines = draw_(terminal);
  if (lines.empty() && frame_.empty()) return;
  std::string frame = "\r";
  for (const std::string& line : lines)
    frame.append(&line == lines.data() ? "" : "\x1b[K\r\n").append(line);
  frame += "\x1b[J\r";
  if (lines.size() > 1) frame += fmt::format("\x1b[{}A", lines.size() - 1);
  if (frame != frame_ || drawn_on < 0) send(lines.empty() ? wipe : frame);
  frame_ = lines.empty() ? "" : std::move(frame);
}

Live::Aside::Aside() {
  if (shown == nullptr) return;
  lock_ = Live::lock();
  if (!shown->frame_.empty()) shown->send(wipe);
}

Live::Aside::~Aside() {
  if (lock_ && !shown->frame_.empty()) shown->send(shown->frame_);
}

}  // namespace sdirect::cli
