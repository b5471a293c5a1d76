#include "slurm/log.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "model/text.hpp"
#include "slurm/api.hpp"

extern "C" {
// The layout that slurm_log_alter_with_fp takes by value.
struct SlurmLogOptions {
  int stderr_level;
  int syslog_level;
  int file_level;
  bool prefix_level;
  bool buffered;
  bool raw;
#if SDIRECT_SLURM_SINCE(23, 2)
  int file_format;
#endif
};
int slurm_log_alter_with_fp(SlurmLogOptions options, int facility, FILE* file);
}

namespace sdirect::slurm {
namespace {

constexpr int fatal_level = 1;
// The level at which libslurm says that it is being rate limited.
constexpr int verbose_level = 4;

int log_file = -1;

}  // namespace

void capture_log() {
  log_file = memfd_create("sdirect-libslurm-log", MFD_CLOEXEC);
  if (log_file < 0) return;
  fcntl(log_file, F_SETFL, O_APPEND);
  SlurmLogOptions options{};
  options.stderr_level = fatal_level;
  options.file_level = verbose_level;
  // libslurm owns the stream from here on.
  slurm_log_alter_with_fp(options, 0, fdopen(log_file, "a"));
}

std::vector<std::string> take_log() {
  struct stat file{};
  if (fstat(log_file, &file) != 0 || file.st_size == 0) return {};
  std::string text(static_cast<std::size_t>(file.st_size), '\0');
  if (pread(log_file, text.data(), text.size(), 0) < 0 || ftruncate(log_file, 0) != 0) return {};

  std::vector<std::string> lines;
  for (std::string_view line : split(text, '\n')) {
    if (const auto stamp = line.find("] "); line.starts_with('[') && stamp != std::string::npos) {
      line.remove_prefix(stamp + 2);
    }
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

}  // namespace sdirect::slurm
