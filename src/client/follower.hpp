#pragma once

#include <deque>
#include <optional>
#include <stop_token>

#include "client/log_sources.hpp"
#include "client/session.hpp"

namespace sdirect {

/// Passes on one or both streams of a job, while a wait keeps its ledger up to date.
class Follower {
 public:
  struct Channel {
    Channel(Stream stream, logs::Merger::Setup setup)
        : sources(stream), merger(sources, std::move(setup)) {}
    LogSources sources;
    logs::Merger merger;
  };

  explicit Follower(Session& session) : session_(&session) {}

  Channel& add(Stream stream, Sink sink, bool label, std::chrono::milliseconds grace);

  /// What the files hold now.
  LogResult read(const Ledger& ledger, JobStatus status, const WaitOptions& options);
  /// Until the job has finished. After an early end, it can be called again.
  LogResult follow(const Ledger& ledger, WaitOptions options);

 private:
  logs::Merger::Progress advance(logs::Merger::Moment moment);

  Session* session_;
  std::deque<Channel> channels_;
};

}  // namespace sdirect
