#pragma once

#include <filesystem>
#include <string>

#include "support/lab.hpp"

namespace lab {

/// Real daemons that belong to one test, which may stop, freeze and reconfigure them. The newest
/// one is the local cluster of this process and its children.
class PrivateCluster {
 public:
  struct Setup {
    std::string name = "own";
    int nodes = 1;
    /// Lines for slurm.conf.
    Words lines{};
    /// Start a slurmdbd too.
    bool accounting = false;
    /// Start a munged too, in place of the lab's.
    bool munge = false;
    /// Use another cluster's slurmdbd, and its munged.
    const PrivateCluster* accounting_of = nullptr;
  };

  /// Its files go in a folder of its name, under the current one, which may hold some already.
  explicit PrivateCluster(const Setup& setup);
  PrivateCluster(const PrivateCluster&) = delete;
  PrivateCluster& operator=(const PrivateCluster&) = delete;
  ~PrivateCluster();

  void make_local() const;

  // A daemon is "slurmctld", "slurmdbd", "munged" or a node's name.
  void signal(const std::string& daemon, int signal) const;
  /// Returns when it has exited.
  void stop(const std::string& daemon) const;
  /// Returns when it answers.
  void start_controller(const std::string& arguments = "") const;
  void start_accounting() const;
  void start_munge() const;

  /// Replaces the line of slurm.conf that has the same key, and restarts the controller.
  void reconfigure(const std::string& line) const;
  /// Restarts the controller without its jobs, so that it gives out their numbers again.
  void lose_state() const;
  [[nodiscard]] std::string database() const {
    return "slurm_" + std::to_string(accounting_port());
  }

  [[nodiscard]] std::string log() const;

  const std::filesystem::path folder;

 private:
  [[nodiscard]] int pid_of(const std::string& daemon) const;
  [[nodiscard]] int accounting_port() const { return port_ + 9; }

  int port_;
  std::string munge_socket_;
};

}  // namespace lab
