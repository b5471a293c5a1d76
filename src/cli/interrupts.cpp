#include "cli/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace sdirect::cli {
namespace {

std::atomic<int> caught = 0;

[[noreturn]] void end_by(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  static_cast<void>(std::raise(signal));
  std::_Exit(128 + signal);
}

}  // namespace

std::stop_token catch_interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup has ignored stays ignored.
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const std::stop_source source;
  std::thread([signals, source = source]() mutable {
    int signal = 0;
    sigwait(&signals, &signal);
    caught = signal;
    source.request_stop();
    sigwait(&signals, &signal);
    end_by(signal);
  }).detach();
  return source.get_token();
}

void end_if_interrupted() {
  if (caught == 0) return;
  static_cast<void>(std::fflush(stdout));
  end_by(caught);
}

}  // namespace sdirect::cli
