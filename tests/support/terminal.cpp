#include "support/terminal.hpp"

#include <fmt/format.h>

#include <iostream>

#include "model/text.hpp"

namespace lab {

Terminal::Terminal(int columns, int rows, const std::string& shell) {
  static int count = 0;
  tmux_ = fmt::format("tmux -u -f /dev/null -S {}/tmux{}", std::filesystem::current_path().native(),
                      ++count);
  must(
      fmt::format("{} new-session -d -x {} -y {} \"env -u NO_COLOR PATH=$PATH PS1='> ' {}\" "
                  "</dev/null &>/dev/null",
                  tmux_, columns, rows, shell));
  await(">");
}

Terminal::~Terminal() {
  try {
    sh(tmux_ + " kill-server");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
}

void Terminal::enter(const std::string& command) const {
  // The command's own text stays off the screen, so that no check can match it.
  write("typed", "printf '\\e[H\\e[J'; trap : INT; " + command + "\necho exit $?\n");
  type("printf '\\e[H\\e[J'; echo re''ady");
  press("Enter");
  eventually("a clear screen", [&] { return screen() == "ready\n>"; });
  type("bash typed");
  press("Enter");
  eventually("the command", [&] { return !screen().starts_with("ready"); });
}

void Terminal::type(const std::string& text) const {
  must(tmux_ + " send-keys -l " + escaped(text));
}

void Terminal::press(const std::string& key) const { must(tmux_ + " send-keys " + key); }

void Terminal::resize(int columns, int rows) const {
  must(fmt::format("{} resize-window -x {} -y {}", tmux_, columns, rows));
}

std::string Terminal::screen(bool with_colours) const {
  const std::string text = must(tmux_ + " capture-pane -p" + (with_colours ? " -e" : ""));
  return text.substr(0, text.find_last_not_of(" \n") + 1);
}

std::string Terminal::await(const std::string& text) const {
  std::string shown;
  try {
    eventually("the screen to say " + text,
               [&] { return sdirect::has_text(shown = screen(), text); });
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}; it has:\n{}", error.what(), shown));
  }
  return shown;
}

}  // namespace lab
