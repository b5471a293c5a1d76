#include "logs/tail.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>

#include "system/descriptor.hpp"
#include "system/files.hpp"

namespace sdirect::logs {
namespace {

constexpr std::size_t remembered = 1024;

[[noreturn]] void cannot_read(const std::string& path, const std::string& cause) {
  throw FileError(ErrorKind::unreadable, fmt::format("cannot read {}: {}", path, cause));
}

/// Not open if there is no such file.
Descriptor open_file(const std::string& path) {
  // A FIFO would block.
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file && errno != ENOENT && errno != ESTALE) cannot_read(path, last_system_error());
  return file;
}

std::string_view read_at(const Descriptor& file, const std::string& path, std::span<char> buffer,
                         std::uint64_t offset) {
  while (true) {
    const ssize_t count =
        pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(offset));
    if (count >= 0) return {buffer.data(), static_cast<std::size_t>(count)};
    if (errno != EINTR) cannot_read(path, last_system_error());
  }
}

}  // namespace

std::optional<Stamp> stamp_of(const std::string& path) {
  const Descriptor file = open_file(path);
  if (!file) {
    // NFS remembers that a file is missing until it looks at the folder again.
    const Descriptor folder(open(std::filesystem::path(path).parent_path().c_str(),
                                 O_RDONLY | O_CLOEXEC | O_DIRECTORY));
    return std::nullopt;
  }
  struct stat facts{};
  if (fstat(file.get(), &facts) != 0) cannot_read(path, last_system_error());
  if (!S_ISREG(facts.st_mode)) cannot_read(path, "it is no regular file");
  using namespace std::chrono;
  return Stamp{static_cast<std::uint64_t>(facts.st_size),
               sys_seconds(seconds(facts.st_mtim.tv_sec)) + nanoseconds(facts.st_mtim.tv_nsec)};
}

Tail::Result Tail::read(const std::string& path, std::span<char> buffer, std::uint64_t budget,
                        const Sink& sink) {
  Result result;
  const Descriptor file = open_file(path);
  for (std::uint64_t passed = 0; file && !result.more; result.more = passed >= budget) {
    // One read gets the old bytes with the new, so that no truncation can come between them.
    const std::string_view piece = read_at(file, path, buffer, offset_ - last_.size());
    if (!piece.starts_with(last_)) {
      result.truncated = true;
      rewind();
      continue;
    }
    const std::string_view fresh = piece.substr(last_.size());
    if (fresh.empty()) break;
    offset_ += fresh.size();
    passed += fresh.size();
    last_ = piece.substr(piece.size() - std::min(piece.size(), remembered));
    sink(fresh);
  }
  return result;
}

void Tail::skip(const std::string& path, std::uint64_t size) {
  const Descriptor file = open_file(path);
  if (!file) return;
  std::string buffer(std::min<std::uint64_t>(size, remembered), '\0');
  last_ = read_at(file, path, buffer, size - buffer.size());
  offset_ = size - buffer.size() + last_.size();
}

}  // namespace sdirect::logs
