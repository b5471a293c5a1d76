#pragma once

#include <string>

#include "support/lab.hpp"

namespace lab {

/// A shell on a real pseudo-terminal, whose screen tmux keeps.
class Terminal {
 public:
  explicit Terminal(int columns = 80, int rows = 24, const std::string& shell = "bash --norc");
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  /// Clears the screen and runs a command, after which the shell prints "exit CODE".
  void enter(const std::string& command) const;
  void type(const std::string& text) const;
  /// By tmux's name, such as C-c or Tab.
  void press(const std::string& key) const;
  void resize(int columns, int rows) const;

  /// Its lines, without the empty ones at the end.
  [[nodiscard]] std::string screen(bool with_colours = false) const;
  /// Gives the screen once it has the text.
  std::string await(const std::string& text) const;  // NOLINT(modernize-use-nodiscard)

 private:
  std::string tmux_;
};

}  // namespace lab
