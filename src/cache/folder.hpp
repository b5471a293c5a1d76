#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "system/descriptor.hpp"

namespace sdirect::cache {

/// The user's private folder on this host. All that is in it can be lost at any time, so nothing
/// here throws: what fails is as if the file were not there.
class Folder {
 public:
  /// Empty if it cannot be made, or others own it or could write to it.
  static std::optional<Folder> open();

  /// Not open unless it is a regular file of the user's own.
  [[nodiscard]] Descriptor read(const std::string& name) const;
  /// Readers see all of the old file, or all of the new.
  void write(const std::string& name, std::string_view bytes) const;
  /// An empty file to lock.
  [[nodiscard]] Descriptor lock_file(const std::string& name) const;

  /// Differs after each ActionNote, in any of the user's processes.
  [[nodiscard]] std::optional<std::int64_t> last_action() const;

 private:
  explicit Folder(Descriptor folder) : folder_(std::move(folder)) {}
  void remove_old_files() const;

  Descriptor folder_;
};

/// Outdates all listings at the end of a scope that may have changed a job, however that ends.
class ActionNote {
 public:
  explicit ActionNote(bool acts = true) : acts_(acts) {}
  ActionNote(const ActionNote&) = delete;
  ActionNote& operator=(const ActionNote&) = delete;
  ~ActionNote();

 private:
  bool acts_;
};

/// Fewer than `size` bytes if the file has no more.
std::string read_part(const Descriptor& file, std::uint64_t offset, std::size_t size);

}  // namespace sdirect::cache
