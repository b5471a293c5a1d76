#include "track/glances.hpp"

#include <algorithm>

namespace sdirect {
namespace {

using namespace std::chrono_literals;

// A shorter listing costs little more than a glance.
constexpr std::size_t long_listing = 200;
// A record costs about as much as so many stamps.
constexpr std::size_t stamps_for_a_record = 10;
constexpr unsigned most_misses = 6;

}  // namespace

bool Glances::worthwhile(Time now) const {
  // Reasons change just after states do, so each listing comes when the quiet has doubled.
  const auto gap = std::min<Time::duration>(last_listing_ - last_change_, 60s);
  return records_ >= long_listing && rest_ == 0 && now < last_listing_ + gap;
}

bool Glances::unchanged(const Stamps& expected, const Stamps& found) {
  bool same = std::ranges::all_of(expected, [&](const auto& job) {
    const auto stamp = found.find(job.first);
    return stamp != found.end() && stamp->second == job.second;
  });
  std::unordered_set<std::uint32_t> others;
  for (const auto& [id, stamp] : found) {
    if (expected.contains(id)) continue;
    same = same && others_.contains(id);
    others.insert(id);
  }
  others_ = std::move(others);
  const bool saved = same && found.size() < records_ * stamps_for_a_record;
  misses_ = saved ? 0 : std::min(misses_ + 1, most_misses);
  rest_ = saved ? 0 : 1U << (misses_ - 1);
  return same;
}

void Glances::listed(Time now, std::size_t records, bool changed) {
  if (changed || last_change_ == Time{}) last_change_ = now;
  last_listing_ = now;
  records_ = records;
  if (rest_ > 0) --rest_;
}

}  // namespace sdirect
