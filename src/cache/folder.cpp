#include "cache/folder.hpp"
#include "system/variable.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>

namespace sdirect::cache {
namespace {

constexpr const char* action_mark = "last-action";
constexpr int safely = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

bool is_private(const struct stat& facts) {
  return facts.st_uid == geteuid() && (facts.st_mode & 077U) == 0;
}

std::string folder_path() {
  // A process from cron has no such variable, but should share the login's folder.
  for (const std::string& runtime :
       {variable("XDG_RUNTIME_DIR"), fmt::format("/run/user/{}", geteuid())}) {
    struct stat facts{};
    if (runtime.starts_with('/') && stat(runtime.c_str(), &facts) == 0 && facts.st_uid == geteuid())
      return runtime + "/sdirect";
  }
  return fmt::format("/tmp/sdirect-{}", geteuid());
}

Descriptor if_private(Descriptor file, mode_t kind) {
  struct stat facts{};
  if (file &&
      (fstat(file.get(), &facts) != 0 || (facts.st_mode & S_IFMT) != kind || !is_private(facts)))
    file.close();
  return file;
}

/// The kernel's own time for a file is too coarse to tell two actions apart.
std::array<timespec, 2> exactly_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return {now, now};
}

}  // namespace

std::optional<Folder> Folder::open() {
  const std::string path = folder_path();
  mkdir(path.c_str(), S_IRWXU);
  Descriptor folder = if_private(Descriptor(::open(path.c_str(), O_RDONLY | safely)), S_IFDIR);
  if (!folder) return std::nullopt;
  return Folder(std::move(folder));
}

Descriptor Folder::read(const std::string& name) const {
  return if_private(Descriptor(openat(folder_.get(), name.c_str(), O_RDONLY | safely)), S_IFREG);
}

Descriptor Folder::lock_file(const std::string& name) const {
  return Descriptor(
      openat(folder_.get(), name.c_str(), O_RDWR | O_CREAT | safely, S_IRUSR | S_IWUSR));
}

void Folder::write(const std::string& name, std::string_view bytes) const {
  if (!read(name)) remove_old_files();
  const std::string draft = fmt::format("{}.{}.{}", name, gettid(), exactly_now()[0].tv_nsec);
  const Descriptor file(openat(folder_.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | safely,
                               S_IRUSR | S_IWUSR));
  const bool written =
      file && ::write(file.get(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (!written || renameat(folder_.get(), draft.c_str(), folder_.get(), name.c_str()) != 0)
    unlinkat(folder_.get(), draft.c_str(), 0);
}

/// Those of configurations that are no longer used, and the drafts of writers that were killed.
void Folder::remove_old_files() const {
  namespace fs = std::filesystem;
  std::error_code error;
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  for (fs::directory_iterator file(fmt::format("/proc/self/fd/{}", folder_.get()), error);
       file != fs::directory_iterator(); file.increment(error)) {
    if (file->path().filename() != action_mark && file->last_write_time(error) < yesterday)
      fs::remove(*file, error);
  }
}

std::optional<std::int64_t> Folder::last_action() const {
  const Descriptor mark = lock_file(action_mark);
  struct stat facts{};
  if (!mark || fstat(mark.get(), &facts) != 0) return std::nullopt;
  return (facts.st_mtim.tv_sec * 1'000'000'000) + facts.st_mtim.tv_nsec;
}

ActionNote::~ActionNote() {
  if (!acts_) return;
  // Without the mark there is no listing, and none is under way.
  utimensat(AT_FDCWD, fmt::format("{}/{}", folder_path(), action_mark).c_str(),
            exactly_now().data(), AT_SYMLINK_NOFOLLOW);
}

std::string read_part(const Descriptor& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  const ssize_t count = pread(file.get(), bytes.data(), size, static_cast<off_t>(offset));
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return bytes;
}

}  // namespace sdirect::cache
