#include "cli/interrupts.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace sdirect::cli {
namespace {

std::atomic<int> caught = 0;

std::atomic<bool> cleans_up = false;

std::stop_source& second_source() {
  static std::stop_source source;
  return source;
}

}  // namespace

void end_by(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  static_cast<void>(std::raise(signal));
  std::_Exit(128 + signal);
}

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
    second_source().request_stop();
    if (cleans_up) std::this_thread::sleep_for(std::chrono::seconds(1));
    end_by(signal);
  }).detach();
  return source.get_token();
}

std::stop_token catch_second_interrupt() {
  cleans_up = true;
  return second_source().get_token();
}

void end_with_reader() {
  struct stat output{};
  if (fstat(STDOUT_FILENO, &output) != 0 || !S_ISFIFO(output.st_mode)) return;
  std::thread([] {
    pollfd pipe{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
    while (poll(&pipe, 1, -1) <= 0) continue;
    end_by(SIGPIPE);
  }).detach();
}

void end_if_interrupted() {
  if (caught == 0) return;
  static_cast<void>(std::fflush(stdout));
  end_by(caught);
}

}  // namespace sdirect::cli
