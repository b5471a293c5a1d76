#include "support/private_cluster.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

namespace lab {
namespace {

namespace fs = std::filesystem;

/// Ten ports that no other test has had, below the range that the kernel hands out.
int claim_ports() {
  fs::create_directories("/tmp/ports");
  int port = 18000;
  while (!fs::create_directory(fmt::format("/tmp/ports/{}", port))) port += 10;
  return port;
}

int pid_in(const fs::path& file) {
  int pid = 0;
  std::ifstream(file) >> pid;
  return pid;
}

}  // namespace

PrivateCluster::PrivateCluster(const Setup& setup)
    : folder(fs::current_path() / setup.name), port_(claim_ports()) {
  Words lines = setup.lines;
  if (setup.accounting_of != nullptr) munge_socket_ = setup.accounting_of->munge_socket_;
  if (setup.munge) {
    munge_socket_ = folder / "run" / "munge.socket";
    must(fmt::format("mkdir -p {0}/run; mungekey --create --keyfile {0}/munge.key",
                     folder.native()));
    start_munge();
  }
  if (!munge_socket_.empty()) {
    lines.insert(lines.end(),
                 {"AuthInfo=socket=" + munge_socket_, "AccountingStoragePass=" + munge_socket_});
  }
  if (setup.accounting) start_accounting();
  if (const auto* keeper = setup.accounting ? this : setup.accounting_of) {
    lines.insert(
        lines.begin(),
        {"AccountingStorageType=accounting_storage/slurmdbd", "AccountingStorageHost=127.0.0.1",
         fmt::format("AccountingStoragePort={}", keeper->accounting_port())});
  }
  std::string command = fmt::format("container/cluster {} {} {} n {}", setup.name, folder.native(),
                                    port_, setup.nodes);
  for (const std::string& line : lines) command += " " + escaped(line);
  must(command);
  make_local();
}

PrivateCluster::~PrivateCluster() {
  std::error_code ignored;
  for (fs::directory_iterator file(folder / "run", ignored); file != fs::directory_iterator();
       file.increment(ignored)) {
    if (const int pid = file->path().extension() == ".pid" ? pid_in(file->path()) : 0; pid > 1) {
      kill(pid, SIGKILL);
    }
  }
}

void PrivateCluster::make_local() const {
  setenv("SLURM_CONF", (folder / "slurm.conf").c_str(), 1);
}

int PrivateCluster::pid_of(const std::string& daemon) const {
  const int pid = pid_in(folder / "run" / (daemon + ".pid"));
  if (pid <= 1) throw std::runtime_error(daemon + " is not running");
  return pid;
}

void PrivateCluster::signal(const std::string& daemon, int signal) const {
  kill(pid_of(daemon), signal);
}

void PrivateCluster::stop(const std::string& daemon) const {
  const int pid = pid_of(daemon);
  kill(pid, SIGTERM);
  eventually(daemon + " to exit", [&] { return kill(pid, 0) != 0; });
  fs::remove(folder / "run" / (daemon + ".pid"));
}

void PrivateCluster::start_controller(const std::string& arguments) const {
  must(
      fmt::format("export SLURM_CONF={0}/slurm.conf; slurmctld {1} >>{0}/run/start.log 2>&1\n"
                  "source container/daemons.sh; await slurmctld sinfo",
                  folder.native(), arguments));
}

void PrivateCluster::start_accounting() const {
  must(fmt::format("MUNGE_SOCKET={} container/accounting {} {}", munge_socket_, folder.native(),
                   accounting_port()));
}

void PrivateCluster::start_munge() const {
  must(fmt::format(
      "cd {}; munged --force --socket {} --key-file $PWD/munge.key --seed-file $PWD/munge.seed "
      "--pid-file $PWD/run/munged.pid --log-file $PWD/run/munged.log >>run/start.log 2>&1",
      folder.native(), munge_socket_));
}

void PrivateCluster::reconfigure(const std::string& line) const {
  stop("slurmctld");
  must(fmt::format("cd {}; sed -i '/^{}=/d' slurm.conf; echo {} >>slurm.conf", folder.native(),
                   line.substr(0, line.find('=')), escaped(line)));
  start_controller();
}

void PrivateCluster::lose_state() const {
  stop("slurmctld");
  must(fmt::format("rm -f {}/state/job_state*", folder.native()));
  start_controller("-c");
}

std::string PrivateCluster::log() const { return read(folder / "run" / "slurmctld.log"); }

}  // namespace lab
