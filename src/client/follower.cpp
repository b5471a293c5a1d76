#include "client/follower.hpp"

#include <algorithm>
#include <iterator>

#include "client/wait.hpp"
#include "system/sleep.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Moment = logs::Merger::Moment;

/// Files are polled, as other hosts' writes raise no event: quickly while they change, and less
/// often after that.
class Pace {
 public:
  Clock::time_point next(const logs::Merger::Progress& progress) {
    const auto now = Clock::now();
    if (progress.active) last_activity_ = now;
    if (progress.behind) return now;
    return now + std::clamp<Clock::duration>((now - last_activity_) / 10, 10ms, 500ms);
  }

 private:
  Clock::time_point last_activity_ = Clock::now();
};

}  // namespace

Follower::Channel& Follower::add(Stream stream, Sink sink, bool label,
                                 std::chrono::milliseconds grace) {
  auto notify = [session = session_, said = std::string()](const std::string& text) mutable {
    if (std::exchange(said, text) != text) session->notify(text);
  };
  return channels_.emplace_back(stream, logs::Merger::Setup{std::move(sink), label, grace, notify});
}

logs::Merger::Progress Follower::advance(Moment moment) {
  logs::Merger::Progress all{.done = true};
  for (Channel& channel : channels_) {
    const logs::Merger::Progress one = channel.merger.advance(moment);
    all = {all.done && one.done, all.active || one.active, all.behind || one.behind,
           all.hint || one.hint};
  }
  return all;
}

LogResult Follower::read(const Ledger& ledger, JobStatus status, const WaitOptions& options) {
  LogResult result{.status = std::move(status)};
  for (Channel& channel : channels_) channel.sources.update(ledger);
  Pace pace;
  for (auto progress = advance(Moment::last); !progress.done; progress = advance(Moment::last)) {
    if (!sleep_until(pace.next(progress), options.stop)) result.end = WaitEnd::stopped;
    if (options.deadline && Clock::now() > *options.deadline) result.end = WaitEnd::timed_out;
    if (result.end != WaitEnd::done) return result;
  }
  for (Channel& channel : channels_) {
    std::ranges::move(channel.merger.failures(), std::back_inserter(result.failures));
    std::ranges::move(channel.sources.passed_over(), std::back_inserter(result.failures));
  }
  if (std::optional<LogFile> rest = files_of_unknown_tasks(ledger))
    result.failures.push_back(std::move(*rest));
  return result;
}

LogResult Follower::follow(const Ledger& ledger, WaitOptions options) {
  options.until = Until::finished;
  options.any = false;
  Pace pace;
  bool seen = false;
  const auto chore = [&](bool looked) -> Wait::ChoreResult {
    seen = (seen || looked) && ledger.family().sample() != nullptr;
    // A job whose end is in doubt may yet have more parts, or other paths.
    if (!seen || ledger.doubt() != Doubt::none) return {Clock::time_point::max()};
    for (Channel& channel : channels_) {
      if (looked) channel.sources.update(ledger);
    }
    const auto progress = advance(looked ? Moment::after_look : Moment::between_looks);
    return {pace.next(progress), progress.hint};
  };
  WaitResult waited = Wait(*session_, {ledger}, options, chore).run();
  JobStatus& status = waited.jobs.front();
  if (waited.end != WaitEnd::done || ledger.family().sample() == nullptr)
    return {waited.end, std::move(status)};
  return read(ledger, std::move(status), options);
}

}  // namespace sdirect
