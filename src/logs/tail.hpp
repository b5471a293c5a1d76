#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "sdirect/logs.hpp"

namespace sdirect::logs {

/// Spoils one file, and no other. What a sink throws is never taken for it.
struct FileError : Error {
  using Error::Error;
};

/// What tells one state of a file from the next.
struct Stamp {
  std::uint64_t size = 0;
  std::chrono::sys_time<std::chrono::nanoseconds> modified{};
  bool operator==(const Stamp&) const = default;
};

/// Empty if there is no such file. Throws FileError if it is no regular file, or cannot be read.
std::optional<Stamp> stamp_of(const std::string& path);

/// How far a file has been read. It keeps nothing open: on NFS, only a new open shows what other
/// hosts have written.
class Tail {
 public:
  struct Result {
    /// It stopped for its budget, not at the end.
    bool more = false;
    /// What had been read was gone, so it began again.
    bool truncated = false;
  };

  /// Passes on the bytes that are new, about `budget` at most. Throws FileError.
  Result read(const std::string& path, std::span<char> buffer, std::uint64_t budget,
              const Sink& sink);
  /// Counts the file's present bytes as read.
  void skip(const std::string& path, std::uint64_t size);
  void rewind() { *this = {}; }

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  std::uint64_t offset_ = 0;
  /// The bytes before the offset. A file that was emptied may have grown past it again.
  std::string last_;
};

}  // namespace sdirect::logs
