#pragma once

#include <filesystem>
#include <string>

namespace sdirect::logs {

/// A private folder for a job's output, which is removed with this.
class Spool {
 public:
  /// The job's node must see it, so it goes in the job's own folder, or else in the user's home.
  /// Throws Error if neither can be written.
  explicit Spool(const std::filesystem::path& job_folder);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// For --output or --error: a file in it for each task.
  [[nodiscard]] std::string pattern(std::string_view stream) const;

  /// Leaves the folder, and gives it.
  const std::filesystem::path& keep();

 private:
  std::filesystem::path folder_;
  bool kept_ = false;
};

}  // namespace sdirect::logs
