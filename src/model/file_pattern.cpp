#include "model/file_pattern.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace sdirect {
namespace {

// What Slurm prints for the index of a job that is not in an array.
constexpr std::uint32_t no_task = 4'294'967'294;
constexpr unsigned widest_padding = 10;
constexpr int rewritten_in = 2511;

/// Text up to the next %, and the field that starts there.
struct Piece {
  std::string_view text;
  bool has_field = false;
  std::string_view digits{};
  /// 0 at the end of the pattern.
  char letter = 0;
};

Piece take_piece(std::string_view& pattern) {
  const auto [text, rest] = cut(pattern, '%');
  pattern = rest.value_or("");
  if (!rest) return {text};
  const std::size_t end = std::min(pattern.find_first_not_of("0123456789"), pattern.size());
  const Piece piece{text, true, pattern.substr(0, end), end < pattern.size() ? pattern[end] : '\0'};
  pattern.remove_prefix(std::min(end + 1, pattern.size()));
  return piece;
}

bool has_field(std::string_view pattern, std::string_view letters) {
  while (!pattern.empty()) {
    if (contains(letters, take_piece(pattern).letter)) return true;
  }
  return false;
}

/// One backslash anywhere turns all fields off.
std::string as_plain_text(std::string_view pattern, int release) {
  std::string canonical;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const bool doubled = release < rewritten_in && pattern.substr(at).starts_with("\\\\");
    if (doubled) ++at;
    if (pattern[at] == '%') canonical += '%';
    if (pattern[at] != '\\' || doubled) canonical += pattern[at];
  }
  return canonical;
}

bool is_field(char letter, int release) {
  if (letter == 'b') return release >= 2411;
  if (letter == 'r' || letter == 'S') return release >= rewritten_in;
  return contains(std::string_view("AaJjNnstux"), letter);
}

/// What is left of a % that starts no field.
std::string leftover(const Piece& piece, int release) {
  if (release >= rewritten_in) return piece.letter == 0 ? "" : "%%" + std::string(piece.digits);
  return piece.digits.empty() ? "%%" : std::string(1, piece.digits.back());
}

std::optional<std::string> if_known(std::string_view text) {
  if (text.empty()) return std::nullopt;
  return std::string(text);
}

std::optional<std::string> field(const Piece& piece, const JobStatus& job, const BatchHost& host) {
  const unsigned width =
      piece.digits.empty() ? 0 : to_number<unsigned>(piece.digits).value_or(widest_padding);
  const auto padded = [&](auto number) -> std::optional<std::string> {
    if (!number) return std::nullopt;
    return fmt::format("{:0{}}", *number, std::min(width, widest_padding));
  };
  switch (piece.letter) {
    case '%': return "%";
    case '!': return "";
    case 'A': return padded(job.job.task ? job.job.id : job.raw_id);
    case 'a': return padded(std::optional(job.job.task.value_or(no_task)));
    case 'b': return padded(std::optional(job.job.task.value_or(no_task) % 10));
    case 'J':
    case 'j': return padded(job.raw_id);
    case 'n':
    case 't': return padded(std::optional(0));
    case 'r': return padded(job.restarts);
    case 's': return "batch";
    case 'u': return if_known(job.user);
    case 'x': return if_known(job.name);
    case 'N': return if_known(host.node);
    case 'H': return if_known(host.machine);
    default: return std::nullopt;
  }
}

}  // namespace

// Beside Slurm's fields, the form has %H for the machine's name, and %! for nothing, which says
// that the text after it is the attempt's unique id.
std::string canonical_pattern(std::string_view pattern, int release, std::string_view sluid) {
  if (contains(pattern, '\\')) return as_plain_text(pattern, release);
  std::string canonical;
  while (!pattern.empty()) {
    const std::string_view before = pattern;
    const Piece piece = take_piece(pattern);
    canonical += piece.text;
    if (!piece.has_field) break;
    if (piece.letter == '%' && piece.digits.empty()) {
      canonical += "%%";
    } else if (piece.letter == 'S' && is_field('S', release) && !sluid.empty()) {
      canonical.append("%!").append(sluid);
    } else if (is_field(piece.letter, release)) {
      canonical.append("%").append(piece.digits);
      canonical += piece.letter == 'N' && release < rewritten_in ? 'H' : piece.letter;
    } else if (piece.letter == '%' && release >= rewritten_in) {
      canonical += leftover(piece, release) + "%%";
    } else {
      canonical += leftover(piece, release);
      pattern = before.substr(piece.text.size() + 1 + piece.digits.size());
    }
  }
  return canonical;
}

std::string expand_file_pattern(std::string_view pattern, const JobStatus& job,
                                const BatchHost& host) {
  if (pattern.empty()) return {};
  std::string path;
  if (!pattern.starts_with('/')) path = job.work_dir + (job.work_dir.ends_with('/') ? "" : "/");
  while (!pattern.empty()) {
    const Piece piece = take_piece(pattern);
    path += piece.text;
    if (!piece.has_field) break;
    const auto value = field(piece, job, host);
    if (!value) return {};
    path += *value;
  }
  return path;
}

bool needs_machine_name(std::string_view pattern) { return has_field(pattern, "H"); }
bool differs_by_job(std::string_view pattern) { return has_field(pattern, "AJjS!"); }
bool differs_by_task(std::string_view pattern) { return has_field(pattern, "aJjS!"); }

}  // namespace sdirect
