// A program with signal handlers, a fast timer and buffered output, which knows nothing of Slurm
// and opens a plugin as Python would.

#include <dlfcn.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

std::atomic<int> alarms = 0;

void on_signal(int signal, siginfo_t* /*info*/, void* /*context*/) {
  if (signal == SIGALRM) ++alarms;
}

std::vector<std::string> variables() {
  std::vector<std::string> all;
  for (char* const* entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

bool handlers_kept() {
  bool kept = true;
  for (const int signal : {SIGPIPE, SIGALRM}) {
    struct sigaction now{};
    sigaction(signal, nullptr, &now);
    kept = kept && now.sa_sigaction == on_signal && (now.sa_flags & SA_SIGINFO) != 0 &&
           sigismember(&now.sa_mask, SIGUSR1) == 1;
  }
  return kept;
}

}  // namespace

int main(int count, char** words) {
  if (count != 2 || std::atexit([] { std::puts("host's exit"); }) != 0) return 2;
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(SIGPIPE, &action, nullptr);
  sigaction(SIGALRM, &action, nullptr);
  const itimerval often{{0, 500}, {0, 500}};
  setitimer(ITIMER_REAL, &often, nullptr);
  std::puts("buffered before the start");

  const std::vector<std::string> before = variables();
  void* guest = dlopen(words[1], RTLD_NOW | RTLD_LOCAL);
  if (guest == nullptr) return 2;
  const int wrong = reinterpret_cast<int (*)()>(dlsym(guest, "wrong_answers"))();
  dlclose(guest);
  std::printf("wrong answers: %d, handlers kept: %d, environment kept: %d, alarms came: %d\n",
              wrong, handlers_kept() ? 1 : 0, variables() == before ? 1 : 0, alarms > 0 ? 1 : 0);
  return 0;
}
