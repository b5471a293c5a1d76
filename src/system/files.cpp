#include "system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "sdirect/error.hpp"
#include "system/descriptor.hpp"

namespace sdirect {
namespace {

[[noreturn]] void cannot_read(std::string_view name) {
  throw BadInput(fmt::format("cannot read {}: {}", name, last_system_error()));
}

}  // namespace

std::string last_system_error() { return std::generic_category().message(errno); }

std::string read_all(int descriptor, std::string_view name, std::size_t limit) {
  const auto check = [&](std::size_t size) {
    if (size > limit)
      throw BadInput(fmt::format("{} is over the limit of {} MiB", name, limit >> 20U));
  };
  std::string text;
  if (struct stat file{}; fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
    check(static_cast<std::size_t>(file.st_size));
    text.reserve(static_cast<std::size_t>(file.st_size));
  }
  std::array<char, 16384> buffer{};
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count == 0) return text;
    if (count < 0 && errno != EINTR) cannot_read(name);
    if (count > 0) {
      check(text.size() + static_cast<std::size_t>(count));
      text.append(buffer.data(), static_cast<std::size_t>(count));
    }
  }
}

std::optional<std::string> read_file_if_present(const std::filesystem::path& path,
                                                std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file) return read_all(file.get(), path.native(), limit);
  if (errno != ENOENT && errno != ENOTDIR) cannot_read(path.native());
  return std::nullopt;
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  std::optional<std::string> text = read_file_if_present(path, limit);
  if (!text) cannot_read(path.native());
  return std::move(*text);
}

}  // namespace sdirect
