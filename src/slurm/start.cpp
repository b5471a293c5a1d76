// Starting libslurm in a process that is not one of Slurm's own commands.

#include "slurm/start.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "model/text.hpp"
#include "sdirect/client.hpp"
#include "sdirect/version.hpp"
#include "slurm/api.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

extern "C" {

// The accounting plugin calls this to log a lost connection, but libslurm does not export it, so
// the loader would end the process.
SDIRECT_API const char* slurmdbd_msg_type_2_str(int /*type*/, int /*as_enumerator*/) {
  return "a request";
}

// The munge plugin calls this to take SIGALRM's handler away while it signs a message, and an
// alarm in that moment would end the process. munge copes with interruptions by itself.
SDIRECT_API sighandler_t slurm_xsignal(int signal, sighandler_t handler) {
  if (signal == SIGALRM) return handler;
  static auto* const original =
      reinterpret_cast<decltype(&slurm_xsignal)>(dlsym(RTLD_NEXT, "slurm_xsignal"));
  return original != nullptr ? original(signal, handler) : handler;
}
}

namespace sdirect {
namespace {

std::atomic<bool> trusted = false;

void require_own_release() {
  constexpr long built = SDIRECT_SLURM_API;
  const long found = SLURM_VERSION_MAJOR(slurm_api_version());
  if (built == 0 || found == built) return;
  throw Error(ErrorKind::configuration,
              fmt::format("this sdirect was built for Slurm {} (libslurm {}), but runs with "
                          "libslurm {}: build it again for the installed Slurm release",
                          slurm_version(), built, found));
}

// libslurm would wait a minute for the file to appear, and then end the process.
void require_named_configuration() {
  const char* path = std::getenv("SLURM_CONF");
  if (path == nullptr || access(path, R_OK) == 0) return;
  const std::string cause = last_system_error();
  throw Error(ErrorKind::configuration,
              fmt::format("cannot read {}, which SLURM_CONF names: {}", quote(path), cause));
}

/// Slurm's plugins do not link libslurm. They look for it, and for the two functions above, among
/// the global symbols, where a library that was opened with RTLD_LOCAL is not.
void show_symbols_to_plugins() {
  for (const void* address :
       {static_cast<const void*>(&trusted), reinterpret_cast<const void*>(&slurm_init)}) {
    if (Dl_info library{}; dladdr(address, &library) != 0)
      dlopen(library.dli_fname, RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD);
  }
}

/// libslurm answers a bad configuration by ending the process, so a copy of it tries first.
void try_configuration() {
  constexpr std::string_view passed = "sdirect: started\n";
  constexpr std::chrono::seconds patience(15);
  const Outcome trial = run_in_copy(
      [&] {
        slurm_init(nullptr);
        if (write(STDERR_FILENO, passed.data(), passed.size()) < 0) return;
      },
      std::chrono::steady_clock::now() + patience);
  if (trial.output.ends_with(passed)) return;
  std::vector<std::string_view> causes;
  for (const std::string_view line : items(trial.output, "\n")) {
    // Each starts with the program's name, on some releases.
    const auto start = std::min(line.find("error: "), line.find("fatal: "));
    causes.push_back(start != std::string_view::npos ? line.substr(start + 7) : line);
  }
  if (trial.gave_up) causes.emplace_back("libslurm waits for a file or a server that is not there");
  throw Error(ErrorKind::configuration,
              fmt::format("cannot use Slurm's configuration: {}", fmt::join(causes, "; ")));
}

}  // namespace

void trust_configuration() { trusted = true; }

void slurm::start_libslurm() {
  require_own_release();
  const bool host_has_started_it = slurm_conf.cluster_name != nullptr;
  if (!host_has_started_it) require_named_configuration();
  if (!trusted) show_symbols_to_plugins();
  if (!trusted && !host_has_started_it) try_configuration();
  slurm_init(nullptr);
}

}  // namespace sdirect
