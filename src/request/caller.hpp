#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sdirect {

using Environment = std::map<std::string, std::string, std::less<>>;

inline std::optional<std::string> value_of(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  if (found == environment.end()) return std::nullopt;
  return found->second;
}

/// What a job inherits from the process that submits it.
struct Caller {
  Environment environment;
  std::string directory;
  std::string host;
  unsigned umask = 0;
  int priority = 0;
  /// Soft limits, under names such as "NOFILE".
  std::map<std::string, std::uint64_t, std::less<>> limits;
};

}  // namespace sdirect
