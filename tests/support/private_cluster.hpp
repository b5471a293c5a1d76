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
    /// Use another cluster's slurmdbd.
    const PrivateCluster* accounting_of = nullptr;
  };

  /// Its files go in a folder of its name, under the current one, which may hold some already.
  explicit PrivateCluster(const Setup& setup);
  PrivateCluster(const PrivateCluster&) = delete;
  PrivateCluster& operator=(const PrivateCluster&) = delete;
  ~PrivateCluster();

  void make_local() const;

  // A daemon is "slurmctld", "slurmdbd" or a node's name.
  void signal(const std::string& daemon, int signal) const;
  /// Returns when it has exited.
  void stop(const std::string& daemon) const;
  /// Returns when it answers.
  void start_controller(const std::string& arguments = "") const;
  void start_accounting() const;

  [[nodiscard]] std::string log() const;

  const std::filesystem::path folder;

 private:
  [[nodiscard]] int pid_of(const std::string& daemon) const;
  [[nodiscard]] int accounting_port() const { return port_ + 9; }

  int port_;
};

}  // namespace lab
