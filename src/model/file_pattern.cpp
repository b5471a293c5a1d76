#include "model/file_pattern.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace sdirect {
namespace {

// What Slurm prints for the index of a job that is not in an array.
constexpr std::uint32_t no_task = 4'294'967'294;
constexpr unsigned widest_padding = 10;

std::optional<std::string> if_known(std::string_view text) {
  if (text.empty()) return std::nullopt;
  return std::string(text);
}

std::optional<std::string> field(std::string_view code, const JobStatus& job,
                                 std::string_view batch_host) {
  const unsigned width = to_number<unsigned>(code.substr(1, code.size() - 2)).value_or(0);
  const auto padded = [&](std::optional<std::uint32_t> number) -> std::optional<std::string> {
    if (!number) return std::nullopt;
    return fmt::format("{:0{}}", *number, std::min(width, widest_padding));
  };
  switch (code.back()) {
    case '%': return "%";
    case 'A': return padded(job.job.task ? job.job.id : job.raw_id);
    case 'a': return padded(job.job.task.value_or(no_task));
    case 'J':
    case 'j': return padded(job.raw_id);
    case 'n':
    case 't': return padded(0);
    case 's': return "batch";
    case 'u': return if_known(job.user);
    case 'x': return if_known(job.name);
    case 'N': return if_known(batch_host);
    // Whether these are expanded depends on the node's Slurm release.
    case 'b':
    case 'r':
    case 'S': return std::nullopt;
    default: return std::string(code);
  }
}

}  // namespace

std::string expand_file_pattern(std::string_view pattern, const JobStatus& job,
                                std::string_view batch_host) {
  if (pattern.empty()) return {};
  std::string path;
  if (!pattern.starts_with('/')) path = job.work_dir + (job.work_dir.ends_with('/') ? "" : "/");

  // One backslash anywhere turns all expansion off.
  if (contains(pattern, '\\')) {
    for (const std::string_view piece : split(pattern, '\\')) path += piece;
    return path;
  }
  while (true) {
    const auto start = pattern.find('%');
    const auto end = pattern.find_first_not_of("0123456789", start + 1);
    if (start == std::string_view::npos || end == std::string_view::npos) break;
    const auto value = field(pattern.substr(start, end + 1 - start), job, batch_host);
    if (!value) return {};
    path.append(pattern.substr(0, start)).append(*value);
    pattern.remove_prefix(end + 1);
  }
  return path.append(pattern);
}

}  // namespace sdirect
