#include "track/glances.hpp"

#include "support/checks.hpp"

using namespace sdirect;
using namespace std::chrono_literals;

TEST_CASE("listings grow rarer while nothing changes, but come at least each minute") {
  Glances glances;
  const Glances::Time start = Glances::Time() + 1h;
  std::vector<long> listings;
  for (auto time = 0s; time < 250s; ++time) {
    if (glances.worthwhile(start + time)) continue;
    glances.listed(start + time, 5000, false);
    listings.push_back(time.count());
  }
  CHECK(listings == std::vector<long>{0, 1, 2, 4, 8, 16, 32, 64, 124, 184, 244});
  glances.listed(start + 250s, 5000, true);
  CHECK(!glances.worthwhile(start + 251s));
}

TEST_CASE("a glance passes only if each job is as it was, and none is new") {
  Glances glances;
  const Stamps own{{1, 10}, {2, 20}};
  CHECK(glances.unchanged(own, own));
  CHECK(!glances.unchanged(own, {{1, 10}}));
  CHECK(!glances.unchanged(own, {{1, 10}, {2, 21}}));
  CHECK(!glances.unchanged(own, {{1, 10}, {2, 20}, {3, 30}}));
  // The listing that followed did not have it, so it is another user's.
  CHECK(glances.unchanged(own, {{1, 10}, {2, 20}, {3, 31}}));
}

TEST_CASE("where others submit all the time, glances are hardly tried") {
  Glances glances;
  Glances::Time now = Glances::Time() + 1h;
  int tried = 0;
  for (std::uint32_t round = 2; round < 1000; ++round, now += 10s) {
    if (glances.worthwhile(now)) tried += glances.unchanged({{1, 1}}, {{1, 1}, {round, 1}}) ? 0 : 1;
    glances.listed(now, 5000, false);
  }
  CHECK(tried < 40);
}
