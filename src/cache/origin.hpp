#pragma once

// Which Slurm configuration a cached file belongs to. It is told without starting libslurm.

#include <cstdint>
#include <string>
#include <string_view>

namespace sdirect::cache {

/// A name for each kind of file, cluster, build and choice of configuration.
std::string file_name(std::string_view kind, std::string_view cluster);

/// The file that libslurm read, as it was then.
struct Origin {
  static Origin of(const std::string& path);
  [[nodiscard]] bool still_holds() const { return of(path).identity == identity; }

  /// Empty if the configuration came from a server.
  std::string path;
  std::uint64_t identity = 0;
};

}  // namespace sdirect::cache
