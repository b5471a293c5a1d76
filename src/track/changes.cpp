#include "track/changes.hpp"

#include <functional>

namespace sdirect {

std::size_t digest_of(const JobStatus& status, bool with_forecast) {
  std::size_t digest = 1;
  const auto add = [&]<class Value>(const Value& value) {
    constexpr std::size_t large_prime = 1'000'003;
    digest = (digest * large_prime) + std::hash<Value>()(value) + 1;
  };
  add(status.state);
  add(status.finished);
  add(status.restarts);
  add(status.reason);
  add(status.nodelist);
  for (const std::string& flag : status.flags) {
    // It says only that the controller has news for accounting.
    if (flag != "UPDATE_DB") add(flag);
  }
  for (const auto& [state, count] : status.counts) {
    add(state);
    add(count);
  }
  if (status.error) add(status.error->kind);
  if (with_forecast && status.expected_start)
    add(std::chrono::floor<std::chrono::minutes>(*status.expected_start)
            .time_since_epoch()
            .count());
  return digest;
}

}  // namespace sdirect
