#include "model/signal_names.hpp"

#include <array>
#include <csignal>

#include "model/text.hpp"
#include "sdirect/control.hpp"

namespace sdirect {

std::optional<std::uint16_t> signal_number(std::string_view text) {
  static constexpr auto names = std::to_array<std::pair<std::string_view, std::uint16_t>>({
      {"abrt", SIGABRT},
      {"alrm", SIGALRM},
      {"chld", SIGCHLD},
      {"cont", SIGCONT},
      {"hup", SIGHUP},
      {"int", SIGINT},
      {"kill", SIGKILL},
      {"pipe", SIGPIPE},
      {"quit", SIGQUIT},
      {"stop", SIGSTOP},
      {"term", SIGTERM},
      {"tstp", SIGTSTP},
      {"ttin", SIGTTIN},
      {"ttou", SIGTTOU},
      {"urg", SIGURG},
      {"usr1", SIGUSR1},
      {"usr2", SIGUSR2},
      {"xcpu", SIGXCPU},
  });
  std::string word = to_lower(trim(text));
  if (const auto number = to_number<std::uint16_t>(word); number > 0) return number;
  if (word.starts_with("sig")) word.erase(0, 3);
  for (const auto& [name, number] : names) {
    if (name == word) return number;
  }
  return std::nullopt;
}

std::string signal_in_words(int signal) {
  constexpr auto names =
      std::to_array<std::pair<int, const char*>>({{SIGABRT, "abort"},
                                                  {SIGBUS, "bus error"},
                                                  {SIGFPE, "arithmetic error"},
                                                  {SIGILL, "illegal instruction"},
                                                  {SIGKILL, "KILL"},
                                                  {SIGPIPE, "broken pipe"},
                                                  {SIGSEGV, "segmentation fault"},
                                                  {SIGTERM, "TERM"},
                                                  {SIGXCPU, "CPU time limit"},
                                                  {SIGXFSZ, "file size limit"}});
  std::string text = "signal " + std::to_string(signal);
  for (const auto& [number, name] : names) {
    if (number == signal) text.append(" (").append(name).append(")");
  }
  return text;
}

int parse_signal(std::string_view text) {
  const auto number = signal_number(text);
  if (!number || *number >= NSIG) throw BadInput(quote(text) + " is no signal such as USR1 or 10");
  return *number;
}

}  // namespace sdirect
