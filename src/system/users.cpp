#include "system/users.hpp"

#include <pwd.h>

#include <array>

namespace sdirect {

const std::string& UserNames::of(std::uint32_t uid) {
  const auto [entry, added] = names_.try_emplace(uid);
  if (added) {
    std::array<char, 16384> buffer{};
    passwd user{};
    passwd* found = nullptr;
    getpwuid_r(uid, &user, buffer.data(), buffer.size(), &found);
    entry->second = found != nullptr ? found->pw_name : std::to_string(uid);
  }
  return entry->second;
}

}  // namespace sdirect
