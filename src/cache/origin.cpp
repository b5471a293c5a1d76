#include "cache/origin.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "cache/packing.hpp"
#include "model/record.hpp"
#include "sdirect/version.hpp"

namespace sdirect::cache {

std::string file_name(std::string_view kind, std::string_view cluster) {
  std::string choice = fmt::format("{} {} {} {}\n{}", version(), sizeof(Record), slurm_version(),
                                   SDIRECT_SLURM_COMMANDS, cluster);
  for (const std::string_view name : {"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT"}) {
    const char* value = std::getenv(name.data());
    if (value == nullptr) continue;
    std::error_code ignored;
    choice += fmt::format(
        "\n{}={}", name,
        name == "SLURM_CONF" ? std::filesystem::absolute(value, ignored).native() : value);
  }
  return fmt::format("{}-{:016x}", kind, checksum_of(choice));
}

Origin Origin::of(const std::string& path) {
  struct stat file{};
  if (path.starts_with("/proc/") || stat(path.c_str(), &file) != 0) return {};
  std::error_code ignored;
  return {std::filesystem::absolute(path, ignored),
          checksum_of(fmt::format("{} {} {} {} {}", file.st_dev, file.st_ino, file.st_size,
                                  file.st_ctim.tv_sec, file.st_ctim.tv_nsec))};
}

}  // namespace sdirect::cache
