#pragma once

#include <poll.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <stop_token>
#include <string>

#include "sdirect/error.hpp"

namespace sdirect::cli {

/// Standard input by the line, in a way that an interrupt can end.
class InputLines {
 public:
  std::optional<std::string> next(const std::stop_token& stop) {
    constexpr std::size_t longest_line = 1 << 20;
    while (!ended_ && buffered_.find('\n') == std::string::npos && !stop.stop_requested()) {
      if (buffered_.size() > longest_line) throw BadInput("a line is over the limit of 1 MiB");
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
      if (poll(&input, 1, 100) <= 0) continue;
      std::array<char, 4096> piece{};
      const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size());
      if (count < 0) throw BadInput("cannot read standard input");
      ended_ = count == 0;
      buffered_.append(piece.data(), static_cast<std::size_t>(count));
    }
    if (buffered_.empty() || stop.stop_requested()) return std::nullopt;
    std::string line = buffered_.substr(0, buffered_.find('\n'));
    buffered_.erase(0, line.size() + 1);
    return line;
  }

 private:
  std::string buffered_;
  bool ended_ = false;
};

}  // namespace sdirect::cli
