#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "sdirect/logs.hpp"

namespace sdirect::logs {

/// Starts each line with a label, however the text is cut into pieces.
class Labels {
 public:
  explicit Labels(Sink sink) : sink_(std::move(sink)) {}

  /// With an empty label, the text passes as it is.
  void write(std::string_view label, std::string_view text) {
    if (label.empty()) {
      sink_(text);
      return;
    }
    lines_.clear();
    while (!text.empty()) {
      if (!in_line_) lines_.append(label);
      const std::size_t end = text.find('\n');
      in_line_ = end == std::string_view::npos;
      const std::size_t length = in_line_ ? text.size() : end + 1;
      lines_.append(text.substr(0, length));
      text.remove_prefix(length);
    }
    sink_(lines_);
  }

  /// So that the next file's first line gets its label.
  void end_line() {
    if (std::exchange(in_line_, false)) sink_("\n");
  }

 private:
  Sink sink_;
  std::string lines_;
  bool in_line_ = false;
};

}  // namespace sdirect::logs
