#pragma once

#include <map>
#include <optional>
#include <string>

#include "logs/merger.hpp"
#include "track/ledger.hpp"

namespace sdirect {

/// Finds a job's files in what its ledger knows.
class LogSources : public logs::Sources {
 public:
  explicit LogSources(Stream stream) : stream_(stream) {}

  /// Call it first, and again after each look.
  void update(const Ledger& ledger);
  /// For a job whose options are known.
  void set_appends(bool appends) { appends_ = appends; }

  std::optional<std::uint32_t> first_from(std::uint32_t key) override;
  logs::Source at(std::uint32_t key) override;
  std::optional<bool> appends() override;

  /// The tasks that came to light only when later ones had been printed.
  std::vector<LogFile> passed_over();

 private:
  [[nodiscard]] const std::string& pattern_in(const JobStatus& status) const;
  void find_path(const Ledger& part, logs::Source& source);
  const std::string& machine_of(const std::string& cluster, const std::string& node);

  Stream stream_;
  Ledger ledger_{JobId()};
  IndexSet keys_;
  std::uint32_t reached_ = 0;
  std::vector<std::uint32_t> passed_over_;
  std::optional<bool> appends_;
  std::map<std::string, std::string> machines_;
};

/// The error for an array that may have had tasks which ran, and whose indices are not known.
std::optional<LogFile> files_of_unknown_tasks(const Ledger& ledger);

}  // namespace sdirect
