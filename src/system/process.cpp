#include "system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <limits>

#include "sdirect/error.hpp"
#include "system/descriptor.hpp"
#include "system/files.hpp"
#include "system/signals.hpp"

namespace sdirect {
namespace {

[[noreturn]] void cannot_run(const Command& command) {
  throw Error(ErrorKind::configuration,
              fmt::format("cannot run {}: {}", command.words.front(), last_system_error()));
}

/// A file in memory, which neither side can block on.
Descriptor memory_file(const Command& command, std::string_view text) {
  Descriptor file(memfd_create("sdirect", MFD_CLOEXEC));
  if (!file) cannot_run(command);
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count =
        pwrite(file.get(), text.data() + done, text.size() - done, static_cast<off_t>(done));
    if (count < 0) cannot_run(command);
    done += static_cast<std::size_t>(count);
  }
  return file;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command, const std::array<int, 3>& streams) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) {
    variables.emplace_back(name).append("=").append(value);
  }
  const std::vector<char*> words = pointers_to(command.words);
  const std::vector<char*> environment = pointers_to(variables);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  for (std::size_t target = 0; target < streams.size(); ++target) {
    posix_spawn_file_actions_adddup2(&actions, streams.at(target), static_cast<int>(target));
  }
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  if (error != 0) cannot_run(command);
  return child;
}

/// False if the command's time ran out first.
bool read_to_end(int descriptor, const Command& command, std::string& into) {
  constexpr int glance_ms = 50;
  std::array<char, 65536> buffer{};
  pollfd readable{.fd = descriptor, .events = POLLIN, .revents = 0};
  while (!command.stop.stop_requested() &&
         (!command.deadline || std::chrono::steady_clock::now() < *command.deadline)) {
    if (poll(&readable, 1, glance_ms) <= 0) continue;
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count == 0) return true;
    if (count > 0 && command.keep_output)
      into.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return false;
}

struct Pipe {
  static Pipe open(const Command& command) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) cannot_run(command);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
  }

  Descriptor ours;
  Descriptor childs;
};

Outcome collect(pid_t child, Pipe& output, const Command& command) {
  Outcome outcome;
  outcome.process = child;
  output.childs.close();
  outcome.gave_up = !read_to_end(output.ours.get(), command, outcome.output);
  if (outcome.gave_up) kill(-child, SIGKILL);
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) > 0) {
    outcome.killed = !WIFEXITED(status);
    if (!outcome.killed) outcome.exit_code = WEXITSTATUS(status);
  }
  return outcome;
}

}  // namespace

Outcome run_command(const Command& command) {
  const Descriptor input = memory_file(command, command.input);
  const Descriptor errors = memory_file(command, "");
  Pipe output = Pipe::open(command);
  Outcome outcome =
      collect(spawn(command, {input.get(), output.childs.get(), errors.get()}), output, command);
  lseek(errors.get(), 0, SEEK_SET);
  outcome.errors = read_all(errors.get(), "its messages", std::numeric_limits<std::size_t>::max());
  return outcome;
}

Outcome run_in_copy(const std::function<void()>& work,
                    std::chrono::steady_clock::time_point deadline) {
  const Command command{.words = {"a copy of this process"}, .deadline = deadline};
  Pipe output = Pipe::open(command);
  const pid_t child = [&] {
    // The program's handlers must not run in the copy.
    const BlockedSignals blocked;
    const pid_t forked = fork();
    if (forked != 0) return forked;
    setsid();
    // Nor may what the program has buffered be written twice.
    __fpurge(stdout);
    __fpurge(stderr);
    dup2(output.childs.get(), STDOUT_FILENO);
    dup2(output.childs.get(), STDERR_FILENO);
    if (std::atexit([] { std::_Exit(1); }) == 0) work();
    std::_Exit(0);
  }();
  if (child < 0) cannot_run(command);
  return collect(child, output, command);
}

}  // namespace sdirect
