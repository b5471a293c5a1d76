#pragma once

#include <csignal>

namespace sdirect::slurm {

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
    sigaction(SIGPIPE, &pipe_, nullptr);
    sigaction(SIGALRM, &alarm_, nullptr);
  }

 private:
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

}  // namespace sdirect::slurm
