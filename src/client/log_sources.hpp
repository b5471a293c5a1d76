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

 private:
  [[nodiscard]] const std::string& pattern_in(const JobStatus& status) const;
  void find_path(const Ledger& part, logs::Source& source);
  const std::string& machine_of(const std::string& cluster, const std::string& node);

  Stream stream_;
  std::optional<Ledger> ledger_;
  IndexSet keys_;
  std::optional<bool> appends_;
  std::map<std::string, std::string> machines_;
};

}  // namespace sdirect
