#include "cache/listing.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <map>

#include "cache/folder.hpp"
#include "cache/packing.hpp"

// The file has the size of its head, the head with the label and each job's place, and the jobs.
// The head and each job have a checksum of their own.

namespace sdirect::cache {
namespace {

constexpr std::uint64_t largest_head = std::uint64_t{1} << 28U;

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
  transfer_label(packer, label);
  packer(snapshot.time, places);
  const std::string head = packer.seal();
  packer(std::uint64_t{head.size()});
  return packer.seal() + head + body;
}

Listing::Listing(Descriptor file) : file_(std::move(file)) {
  constexpr std::size_t prelude = 2 * sizeof(std::uint64_t);
  std::uint64_t size = 0;
  Unpacker(read_part(file_, 0, prelude))(size);
  if (size > largest_head) throw Damaged();
  const std::string head = read_part(file_, prelude, size);
  Unpacker unpacker(head);
  transfer_label(unpacker, label_);
  unpacker(time_, places_);
  first_job_ = prelude + size;
}

std::vector<std::uint32_t> Listing::ids() const {
  std::vector<std::uint32_t> ids;
  ids.reserve(places_.size());
  for (const Place& place : places_) ids.push_back(place.id);
  return ids;
}

Snapshot Listing::job(std::uint32_t id) const {
  Snapshot snapshot{{}, time_};
  const auto place = std::ranges::lower_bound(places_, id, {}, &Place::id);
  if (place == places_.end() || place->id != id) return snapshot;
  const std::string bytes = read_part(file_, first_job_ + place->offset, place->size);
  for (Unpacker unpacker(bytes); !unpacker.empty();)
    transfer_record(unpacker, snapshot.records.emplace_back());
  return snapshot;
}

}  // namespace sdirect::cache
