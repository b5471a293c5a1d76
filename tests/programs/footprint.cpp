// Runs a command, and writes its peak memory in KiB and its CPU time in microseconds to a file. A
// child's peak starts at its parent's size, so the parent must be as small as this.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

int main(int count, char** words) {
  if (count < 3) return 2;
  const pid_t child = fork();
  if (child == 0) _exit(execvp(words[2], words + 2));
  int status = 0;
  rusage usage{};
  FILE* report = wait4(child, &status, 0, &usage) == child ? std::fopen(words[1], "w") : nullptr;
  if (report == nullptr) return 2;
  const auto time = ((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000) +
                    usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
  const bool written = std::fprintf(report, "%ld %ld\n", usage.ru_maxrss, time) > 0;
  return std::fclose(report) == 0 && written && WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
