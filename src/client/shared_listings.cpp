#include "client/shared_listings.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "cache/packing.hpp"
#include "slurm/query.hpp"
#include "slurm/site.hpp"

namespace sdirect {
namespace {

using namespace std::chrono_literals;

// The process that refreshes may have been stopped. After so long, the others ask for themselves.
constexpr auto patience = 25s;

void refresh(const cache::Folder& folder, const std::string& cluster, const std::string& name) {
  cache::Listing::Label label{slurm::site().origin, cluster, cache::Moment::now(),
                              folder.last_action().value_or(-1)};
  Snapshot snapshot;
  try {
    snapshot = slurm::load_jobs(cluster, {.owner = getuid()}, {});
  } catch (const Unreachable& error) {
    if (error.kind() != ErrorKind::unreachable) throw;
    label.failure = error.what();
    label.asked = cache::Moment::now();
  }
  folder.write(name, cache::Listing::pack(label, snapshot));
  if (label.failure) throw Unreachable(ErrorKind::unreachable, *label.failure);
}

}  // namespace

SharedListings::SharedListings(std::chrono::milliseconds max_age) : max_age_(max_age) {}

std::string SharedListings::local_cluster() {
  if (local_) return *local_;
  const std::string name = cache::file_name("cluster", "");
  cache::Origin origin;
  std::string cluster;
  try {
    if (!folder_) return local_.emplace(slurm::site().cluster);
    const std::string bytes = cache::read_part(folder_->read(name), 0, 8192);
    cache::Moment written;
    cache::Unpacker{bytes}(origin.path, origin.identity, written, cluster);
    // A configuration from a server can change unseen.
    if (origin.still_holds() && (!origin.path.empty() || written.within(max_age_, start_)))
      return local_.emplace(cluster);
  } catch (const cache::Damaged&) {
    cluster.clear();
  }
  const slurm::Site& site = slurm::site();
  cache::Packer packer;
  packer(site.origin.path, site.origin.identity, start_, site.cluster);
  if (folder_) folder_->write(name, packer.seal());
  return local_.emplace(site.cluster);
}

std::optional<cache::Listing> SharedListings::read(const cache::Folder& folder,
                                                   const std::string& name) const {
  try {
    cache::Listing listing(folder.read(name));
    const cache::Listing::Label& label = listing.label();
    // A failure counts only for those who were waiting for that answer.
    if (label.asked.within(label.failure ? 0ms : max_age_, start_) && label.origin.still_holds() &&
        label.last_action == folder.last_action())
      return listing;
  } catch (const cache::Damaged&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<cache::Listing> SharedListings::await_or_refresh(const cache::Folder& folder,
                                                               const std::string& cluster) const {
  const std::string name = cache::file_name("jobs", cluster);
  if (auto listing = read(folder, name)) return listing;
  const Descriptor lock = folder.lock_file(name + ".lock");
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 1ms; lock && flock(lock.get(), LOCK_EX | LOCK_NB) != 0;
       pause = std::min(pause * 2, 50ms)) {
    if (errno != EWOULDBLOCK || std::chrono::steady_clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(pause);
    if (auto listing = read(folder, name)) return listing;
  }
  if (auto listing = read(folder, name); listing || !lock) return listing;
  refresh(folder, cluster, name);
  return read(folder, name);
}

const cache::Listing* SharedListings::of(const std::string& cluster) {
  if (!folder_) return nullptr;
  if (!listings_.contains(cluster)) listings_.emplace(cluster, await_or_refresh(*folder_, cluster));
  const std::optional<cache::Listing>& listing = listings_.at(cluster);
  if (!listing) return nullptr;
  if (const auto& failure = listing->label().failure)
    throw Unreachable(ErrorKind::unreachable, *failure);
  return &*listing;
}

}  // namespace sdirect
