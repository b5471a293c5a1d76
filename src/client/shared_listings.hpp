#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "cache/folder.hpp"
#include "cache/listing.hpp"

namespace sdirect {

/// The listings of the caller's jobs that all of their processes on this host share, for one call.
/// While they are fresh, libslurm is not even started.
class SharedListings {
 public:
  /// The age counts back from now.
  explicit SharedListings(std::chrono::milliseconds max_age);

  /// The local cluster's name.
  std::string local_cluster();

  /// Null if there is no folder to share. Throws Error if the controller does not answer.
  const cache::Listing* of(const std::string& cluster);

 private:
  [[nodiscard]] std::optional<cache::Listing> read(const cache::Folder& folder,
                                                   const std::string& name) const;
  [[nodiscard]] std::optional<cache::Listing> await_or_refresh(const cache::Folder& folder,
                                                               const std::string& cluster) const;

  std::chrono::milliseconds max_age_;
  cache::Moment start_ = cache::Moment::now();
  std::optional<cache::Folder> folder_ = cache::Folder::open();
  std::optional<std::string> local_;
  std::map<std::string, std::optional<cache::Listing>> listings_;
};

}  // namespace sdirect
