#include "cache/listing.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <map>

#include "cache/folder.hpp"
#include "cache/packing.hpp"

// The file has the size of its head, the head, an index of each job's place, and the jobs. Each of
// these has a checksum of its own, so that only what is read has to be checked.

namespace sdirect::cache {
namespace {

constexpr std::uint64_t checksum_size = sizeof(std::uint64_t);
constexpr std::uint64_t largest_job = std::uint64_t{1} << 30U;

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// All members are named, so that a new one cannot be forgotten here. Those that are passed over
// are never set in a controller's record, or serve only waits and explanations.
void transfer_record(auto& archive, auto& record) {
  auto& [status, owner, unsplit, mark, task_count, batch_host, command, submit_line, dependency,
         sibling, stamp, demand] = record;
  auto& [job, raw_id, error, source, state, flags, finished, exit_code, signal, derived_exit_code,
         restarts, nodes, nodelist, failed_node, name, user, partition, reason, detail,
         cancelled_by, stdout_path, stderr_path, work_dir, submit_time, start_time, end_time,
         expected_start, time_limit, memory_mib, usage, counts, complete, tasks, components] =
      status;
  archive(owner, unsplit, mark, task_count, batch_host, command, submit_line, dependency, sibling);
  archive(job.cluster, job.id, job.task, job.component, raw_id, source, state, flags, finished,
          exit_code, signal, derived_exit_code, restarts, nodelist, failed_node, name, user,
          partition, reason, detail, stdout_path, stderr_path, work_dir, submit_time, start_time,
          end_time, expected_start, time_limit, memory_mib);
}

void transfer_label(auto& archive, auto& label) {
  auto& [origin, cluster, asked, last_action, failure] = label;
  archive(origin.path, origin.identity, cluster, asked, last_action, failure);
}

}  // namespace

Moment Moment::now() { return {read_clock(CLOCK_REALTIME), read_clock(CLOCK_BOOTTIME)}; }

bool Moment::within(std::chrono::nanoseconds age, const Moment& other) const {
  const Moment present = now();
  return std::ranges::all_of(std::array{&Moment::wall, &Moment::since_boot}, [&](auto clock) {
    return this->*clock >= other.*clock - age && this->*clock <= present.*clock;
  });
}

std::string Listing::pack(const Label& label, const Snapshot& snapshot) {
  std::map<std::uint32_t, std::vector<const Record*>> jobs;
  for (const Record& record : snapshot.records) jobs[record.status.job.id].push_back(&record);
  Packer packer;
  std::string body;
  std::vector<Place> places;
  for (const auto& [id, records] : jobs) {
    for (const Record* record : records) transfer_record(packer, *record);
    const std::string sealed = packer.seal();
    places.push_back({id, static_cast<std::uint32_t>(sealed.size()), body.size()});
    body += sealed;
  }
  for (const Place& place : places) packer(place);
  const std::string index = packer.seal();
  transfer_label(packer, label);
  packer(snapshot.time, std::uint64_t{places.size()});
  const std::string head = packer.seal();
  packer(std::uint64_t{head.size()});
  return packer.seal() + head + index + body;
}

Listing::Listing(Descriptor file) : file_(std::move(file)) {
  std::uint64_t size = 0;
  constexpr std::size_t prelude = checksum_size + sizeof size;
  Unpacker(read_part(file_, 0, prelude))(size);
  const std::string head = read_part(file_, prelude, size);
  Unpacker unpacker(head);
  transfer_label(unpacker, label_);
  unpacker(time_, count_);
  index_ = prelude + size;
}

std::vector<std::uint32_t> Listing::ids() const {
  const std::string index = read_part(file_, index_, checksum_size + (count_ * sizeof(Place)));
  std::vector<std::uint32_t> ids;
  Place place{};
  for (Unpacker unpacker(index); !unpacker.empty(); ids.push_back(place.id)) unpacker(place);
  return ids;
}

/// The index is not checked here: damage to it leads to no job, or to bytes that are none.
std::optional<Listing::Place> Listing::find(std::uint32_t id) const {
  for (std::uint64_t low = 0, high = count_; low < high;) {
    const std::uint64_t middle = (low + high) / 2;
    const std::string bytes =
        read_part(file_, index_ + checksum_size + (middle * sizeof(Place)), sizeof(Place));
    Place place{};
    std::memcpy(&place, bytes.data(), bytes.size());
    if (place.id == id) return place;
    if (place.id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

Snapshot Listing::job(std::uint32_t id) const {
  Snapshot snapshot{{}, time_};
  const std::optional<Place> place = find(id);
  if (!place) return snapshot;
  if (place->size > largest_job) throw Damaged();
  const std::uint64_t first_job = index_ + checksum_size + (count_ * sizeof(Place));
  const std::string bytes = read_part(file_, first_job + place->offset, place->size);
  for (Unpacker unpacker(bytes); !unpacker.empty();) {
    transfer_record(unpacker, snapshot.records.emplace_back());
    if (snapshot.records.back().status.job.id != id) throw Damaged();
  }
  return snapshot;
}

}  // namespace sdirect::cache
