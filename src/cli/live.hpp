#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "cli/terminal.hpp"

namespace sdirect::cli {

using Lines = std::vector<std::string>;

/// Lines that are drawn over and over below the other output, and wiped at the end. It changes no
/// mode of the terminal, so nothing is left wrong however the process ends. There is one at a time.
class Live {
 public:
  /// Gives fewer lines than the terminal has, each narrower than it. It runs on another thread.
  using Draw = std::function<Lines(const Terminal&)>;

  static bool possible(int descriptor);

  /// Call catch_interrupts() first. Work that is over before the `delay` shows nothing.
  Live(int descriptor, Draw draw, std::chrono::milliseconds delay);
  Live(const Live&) = delete;
  Live& operator=(const Live&) = delete;
  ~Live();

  /// Hold it to change what `draw` reads.
  [[nodiscard]] static std::unique_lock<std::recursive_mutex> lock();

  /// Makes room for other output, for a scope.
  class Aside {
   public:
    Aside();
    Aside(const Aside&) = delete;
    Aside& operator=(const Aside&) = delete;
    ~Aside();

   private:
    std::unique_lock<std::recursive_mutex> lock_;
  };

 private:
  void refresh();
  void send(std::string_view text) const;

  int descriptor_;
  Draw draw_;
  /// What drew the lines that are there now.
  std::string frame_;
  std::jthread thread_;
};

}  // namespace sdirect::cli
