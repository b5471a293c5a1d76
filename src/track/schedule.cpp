#include "track/schedule.hpp"

#include <algorithm>

namespace sdirect {
namespace {

using namespace std::chrono_literals;

constexpr Schedule::Gap shortest_gap = 250ms;
constexpr Schedule::Gap longest_gap = 10s;
constexpr Schedule::Gap longest_gap_with_push = 30s;
// Keeps the listings of many jobs to about a hundredth of a core, here and on the controller.
constexpr Schedule::Gap gap_for_a_job = 700us;
constexpr Schedule::Gap first_chase_gap = 3ms;

}  // namespace

void Schedule::polled(Time started, Time now, bool changed, bool trusts_push, std::size_t listed) {
  if (changed) last_change_ = now;
  Gap ceiling = trusts_push ? longest_gap_with_push : longest_gap;
  // Two looks fit into the time for which a finished job is kept.
  if (bounds_.min_job_age > Gap{}) {
    ceiling = std::clamp(bounds_.min_job_age / 2, shortest_gap, ceiling);
  }
  // A look that is hard work for the controller is made more rarely.
  const Gap wanted = std::max({(now - last_change_) / 10, (now - started) * 5,
                               gap_for_a_job * static_cast<Gap::rep>(listed)});
  const Gap gap = bounds_.fixed.value_or(std::clamp(wanted, shortest_gap, ceiling));
  const auto per_mille = std::uniform_int_distribution(900, 1100)(jitter_);
  next_poll_ = now + std::max(bounds_.fixed ? gap : gap / 1000 * per_mille, bounds_.site_floor);
}

void Schedule::pushed(Time now) {
  next_chase_ = now;
  chase_gap_ = first_chase_gap;
}

void Schedule::chased(Time now, bool again) {
  last_change_ = now;
  next_chase_.reset();
  if (!again || chase_gap_ > longest_gap) return;
  next_chase_ = now + chase_gap_;
  chase_gap_ *= 2;
}

}  // namespace sdirect
