#include "slurm/gate.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "cache/folder.hpp"
#include "sdirect/error.hpp"
#include "slurm/clusters.hpp"
#include "slurm/log.hpp"
#include "slurm/site.hpp"
#include "system/signals.hpp"

namespace sdirect::slurm {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Keeps a silent cluster from holding the gate, for one time-out after another, against the rest.
class BackOff {
 public:
  /// Throws the cluster's last error if it is not its turn.
  void check(const std::string& cluster) {
    const auto now = Clock::now();
    const Health& own = clusters_[cluster];
    const bool others_in_use = std::ranges::any_of(clusters_, [&](const auto& entry) {
      return !entry.second.error && entry.second.last_answer + longest_pause > now;
    });
    if (own.error && now < own.retry_at && others_in_use) std::rethrow_exception(own.error);
  }

  void answered(const std::string& cluster) { clusters_[cluster] = {.last_answer = Clock::now()}; }

  void failed(const std::string& cluster, std::exception_ptr error) {
    Health& health = clusters_[cluster];
    health.pause = std::clamp(health.pause * 2, shortest_pause, longest_pause);
    health.retry_at = Clock::now() + health.pause;
    health.error = std::move(error);
  }

 private:
  static constexpr std::chrono::seconds shortest_pause = 10s;
  static constexpr std::chrono::seconds longest_pause = 60s;

  struct Health {
    Clock::time_point last_answer = Clock::time_point::min();
    Clock::time_point retry_at{};
    std::chrono::seconds pause{};
    std::exception_ptr error{};
  };
  std::map<std::string, Health> clusters_;
};

class Gate {
 public:
  void run_here(const std::string& cluster, Access access, const std::function<void()>& call) {
    const std::scoped_lock alone(libslurm_);
    const KeptSignalHandlers handlers;
    take_log();
    if (cluster.empty()) {
      call();
      return;
    }
    if (access != Access::write) back_off_.check(cluster);
    try {
      const cache::ActionNote note(access == Access::write);
      call_on_cluster(cluster, access == Access::checked_read, call);
      back_off_.answered(cluster);
    } catch (const Unreachable&) {
      back_off_.failed(cluster, std::current_exception());
      forget_cluster_address(cluster);
      throw;
    }
  }

  void run_on_thread(std::function<void()> work, const Limit& limit) {
    const auto task = std::make_shared<Task>(Task{.work = std::move(work)});
    std::unique_lock lock(queue_mutex_);
    if (!serving_) {
      const BlockedSignals not_for_this_thread;
      std::thread([this] { serve(); }).detach();
      serving_ = true;
    }
    queue_.push_back(task);
    queued_.notify_one();
    if (!done_.wait_until(lock, limit.stop, limit.deadline.value_or(Clock::time_point::max()),
                          [&] { return task->done; })) {
      std::erase(queue_, task);
      throw Abandoned();
    }
    if (task->error) std::rethrow_exception(task->error);
  }

 private:
  struct Task {
    std::function<void()> work;
    std::exception_ptr error{};
    bool done = false;
  };

  [[noreturn]] void serve() {
    std::unique_lock lock(queue_mutex_);
    while (true) {
      queued_.wait(lock, [&] { return !queue_.empty(); });
      const auto task = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      try {
        task->work();
      } catch (...) {
        task->error = std::current_exception();
      }
      lock.lock();
      task->done = true;
      done_.notify_all();
    }
  }

  std::mutex libslurm_;
  BackOff back_off_;

  std::mutex queue_mutex_;
  std::condition_variable queued_;
  std::condition_variable_any done_;
  std::deque<std::shared_ptr<Task>> queue_;
  bool serving_ = false;
};

}  // namespace

void pass_gate(const std::string& cluster, Access access, const Limit& limit,
               std::function<void()> call) {
  // Never destroyed: an abandoned call may still be running when the process exits.
  static Gate& gate = *new Gate;
  site();
  if (!limit.deadline && !limit.stop.stop_possible()) {
    gate.run_here(cluster, access, call);
    return;
  }
  gate.run_on_thread(
      [cluster, access, call = std::move(call)] { gate.run_here(cluster, access, call); }, limit);
}

}  // namespace sdirect::slurm
