#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace sdirect {

/// Looks each user up once.
class UserNames {
 public:
  /// The number, for a user that this host does not know.
  const std::string& of(std::uint32_t uid);

 private:
  std::map<std::uint32_t, std::string> names_;
};

}  // namespace sdirect
