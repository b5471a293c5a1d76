#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sdirect/job_status.hpp"

namespace sdirect::cli {

enum class Tone : std::uint8_t { plain, good, bad, busy, waiting, heading };

Tone tone_of(const JobStatus& status);

/// What a stream's terminal is like at the moment.
struct Terminal {
  std::size_t columns = 80;
  std::size_t rows = 24;
  bool colour = false;
  /// It can move its cursor.
  bool capable = false;

  /// Empty if the stream is no terminal.
  static std::optional<Terminal> of(int descriptor);

  [[nodiscard]] std::string paint(std::string_view text, Tone tone) const;
};

}  // namespace sdirect::cli
