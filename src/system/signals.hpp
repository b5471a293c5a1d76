#pragma once

#include <csignal>

namespace sdirect {

/// libslurm swaps these two handlers around each message, and puts them back without their flags
/// and mask. This puts them back whole.
class KeptSignalHandlers {
 public:
  KeptSignalHandlers() {
    sigaction(SIGPIPE, nullptr, &pipe_);
    sigaction(SIGALRM, nullptr, &alarm_);
  }
  KeptSignalHandlers(const KeptSignalHandlers&) = delete;
  KeptSignalHandlers& operator=(const KeptSignalHandlers&) = delete;
  ~KeptSignalHandlers() {
    restore(SIGPIPE, pipe_);
    restore(SIGALRM, alarm_);
  }

 private:
  /// A handler that the program has set in the meantime stays.
  static void restore(int signal, const struct sigaction& before) {
    struct sigaction now{};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler == before.sa_handler) sigaction(signal, &before, nullptr);
  }

  struct sigaction pipe_{};
  struct sigaction alarm_{};
};

/// Threads started in its scope take none of the host program's signals.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace sdirect
