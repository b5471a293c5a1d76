#pragma once

#include <cstdlib>
#include <string>

namespace sdirect {

/// Empty if it is not set.
inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace sdirect
