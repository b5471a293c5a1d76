#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "client/lookup.hpp"

namespace sdirect {

/// Which of the caller's jobs a watch has met, so that it follows each once, and again after a
/// requeue. A job is forgotten when its controller has forgotten it.
class Roster {
 public:
  void begin_listing(const std::string& cluster);
  /// Whether a job of the listing is to be followed, and is not yet.
  [[nodiscard]] bool wants(const std::string& cluster, std::uint32_t id,
                           const Lookup::Reply& reply);
  void end_listing(const std::string& cluster);

  /// Gives the job's position.
  std::size_t follow(const JobId& job);
  void drop(const JobId& job);

  /// Of the cluster's last listing.
  [[nodiscard]] const Stamps& stamps(const std::string& cluster) { return stamps_[cluster]; }

 private:
  struct Job {
    std::optional<std::size_t> position{};
    bool followed = false;
    /// A requeue renews it.
    std::chrono::sys_seconds last_submit{};
    std::chrono::sys_seconds last_submit_followed{};
  };

  std::map<std::string, std::unordered_map<std::uint32_t, Job>> jobs_;
  std::map<std::string, Stamps> stamps_;
  std::size_t found_ = 0;
};

}  // namespace sdirect
