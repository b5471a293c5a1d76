#pragma once

#include <map>
#include <mutex>
#include <string>

#include "track/budget.hpp"

namespace sdirect {

/// The budgets that all of a process's waits share.
class Budgets {
 public:
  static Budget of(const std::string& cluster) {
    const std::scoped_lock lock(mutex_);
    return all_[cluster];
  }
  static void spend(const std::string& cluster, std::size_t requests) {
    const std::scoped_lock lock(mutex_);
    all_[cluster].spend(requests, std::chrono::steady_clock::now());
  }

 private:
  static inline std::mutex mutex_;
  static inline std::map<std::string, Budget> all_;
};

}  // namespace sdirect
