#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/shared_listings.hpp"
#include "model/record.hpp"
#include "slurm/gate.hpp"

namespace sdirect {

/// Gets jobs' records from controllers, with the fewest requests that will do. It owns the records.
class Lookup {
 public:
  struct Reply {
    std::vector<const Record*> records;
    std::chrono::sys_seconds time{};
  };
  using Replies = std::unordered_map<std::uint32_t, Reply>;
  /// Each job's number, and its owner where that is known.
  using Wanted = std::map<std::uint32_t, std::optional<std::uint32_t>>;

  /// Up to `few` jobs are asked about one by one.
  /// What `shared` has is not asked for.
  Lookup(std::size_t few, slurm::Limit limit, SharedListings* shared)
      : few_(few), limit_(std::move(limit)), shared_(shared) {}

  // Each throws Error if the controller does not answer.

  /// A job that the controller does not have gets no reply.
  Replies find(const std::string& cluster, Wanted wanted);
  Replies find_own(const std::string& cluster);

  /// Keeps a record that was made from one of the replies.
  const Record* adopt(Record record);

  [[nodiscard]] std::size_t requests() const { return requests_; }
  /// How many records the controllers have sent.
  [[nodiscard]] std::size_t records() const;

 private:
  bool take_shared(const cache::Listing& listing, std::uint32_t id, Replies& replies);
  std::optional<Replies> take_all_shared(const cache::Listing& listing);
  void list(const std::string& cluster, std::optional<std::uint32_t> owner, Wanted& wanted,
            Replies& replies);

  std::size_t few_;
  slurm::Limit limit_;
  SharedListings* shared_;
  std::size_t requests_ = 0;
  std::deque<Snapshot> snapshots_;
};

}  // namespace sdirect
