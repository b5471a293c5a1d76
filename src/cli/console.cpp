#include "cli/console.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <system_error>
#include <utility>

#include "cli/live.hpp"

namespace sdirect::cli {
namespace {

/// Of the first write that failed.
int output_error = 0;

[[noreturn]] void cannot_write(int descriptor, int code) {
  const std::string message = fmt::format("cannot write to standard {}: {}",
                                          descriptor == STDOUT_FILENO ? "output" : "error",
                                          std::generic_category().message(code));
  if (code == EPIPE) throw ClosedPipe(message);
  throw OutputError(message);
}

}  // namespace

void print(std::string_view line) {
  const Live::Aside aside;
  const bool written = std::fwrite(line.data(), 1, line.size(), stdout) == line.size() &&
                       std::fputc('\n', stdout) != EOF;
  if (!written && output_error == 0) output_error = errno;
}

void flush() {
  if (std::fflush(stdout) != 0 && output_error == 0) output_error = errno;
  if (output_error != 0) cannot_write(STDOUT_FILENO, std::exchange(output_error, 0));
}

void pass_on(int descriptor, std::string_view bytes, const std::stop_token& stop) {
  // So much goes into a pipe without blocking, where an interrupt could not end it.
  const std::size_t most = stop.stop_possible() ? PIPE_BUF : bytes.size();
  for (bool full = false; !bytes.empty();) {
    pollfd output{.fd = descriptor, .events = POLLOUT, .revents = 0};
    if ((full || stop.stop_possible()) && poll(&output, 1, stop.stop_requested() ? 0 : 100) <= 0) {
      if (stop.stop_requested()) return;
      continue;
    }
    const ssize_t count = write(descriptor, bytes.data(), std::min(bytes.size(), most));
    full = count < 0 && errno == EAGAIN;
    if (count < 0 && !full && errno != EINTR) cannot_write(descriptor, errno);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void say(std::string_view message) {
  const Live::Aside aside;
  static_cast<void>(std::fputs(fmt::format("sdirect: {}\n", printable(message)).c_str(), stderr));
}

}  // namespace sdirect::cli
