#pragma once

// The JSON that scripts are written against. Each gives one object, on one line.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/client.hpp"
#include "sdirect/doctor.hpp"

namespace sdirect::cli {

enum class WithUsage : std::uint8_t { no, yes };

std::string to_json(const JobStatus& status, WithUsage usage = WithUsage::no);
std::string to_json(const Submission& submission);
/// In the form of a submission, for one that failed.
std::string to_json(const JobError& error);
std::string to_json(const PreparedJob& job);
std::string to_json(const Forecast& forecast);
std::string to_json(const ActionResult& result);
std::string to_json(const LogFile& file);
std::string to_json(const Finding& finding);
std::string nodes_to_json(const std::vector<std::string>& nodes);

/// A line such as "{job} {state}", with the fields of a status's JSON.
class StatusFormat {
 public:
  /// Throws BadInput for a field that there is not.
  explicit StatusFormat(std::string_view format);
  [[nodiscard]] bool has(std::string_view field) const;
  [[nodiscard]] std::string fill(const JobStatus& status) const;

 private:
  struct Piece {
    std::string text;
    /// Its place among the fields; past them, after the last text.
    std::size_t field;
  };
  std::vector<Piece> pieces_;
};

}  // namespace sdirect::cli
