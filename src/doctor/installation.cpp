#include <fmt/format.h>
#include <fmt/ranges.h>

#include "doctor/examination.hpp"
#include "model/text.hpp"
#include "sdirect/version.hpp"
#include "slurm/site.hpp"
#include "system/process.hpp"

namespace sdirect {
namespace doctor {
namespace {

void check_command(Examination& exam, const std::string& name, const char* purpose) {
  const std::string path = slurm::command_path(name);
  std::string printed;
  try {
    printed = run_command({.words = {path, "--version"},
                           .environment = current_environment(),
                           .deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10),
                           .stop = exam.limit.stop})
                  .output;
  } catch (const Error& error) {
    exam.report({"versions", Health::warning,
                 fmt::format("{}; it is needed {}", error.what(), purpose),
                 "install Slurm's client commands, or put them on the PATH"});
    return;
  }
  // "24.11."
  const std::string release = slurm_version().substr(0, 6);
  if (has_text(printed, " " + release)) return;
  exam.report({"versions", Health::warning,
               fmt::format("{} says {}, but this build is for Slurm {}; it is needed {}", path,
                           quote(trim(printed)), slurm_version(), purpose),
               "put the commands of that release first on the PATH"});
}

void check_own_files(Examination& exam) {
  try {
    exam.session.configuration();
    exam.configured = true;
    const std::vector<std::string>& files = exam.session.configuration_files();
    exam.report({"configuration", Health::ok,
                 files.empty() ? "sdirect has no files of its own, and needs none"
                               : fmt::format("sdirect reads {}", fmt::join(files, " and "))});
  } catch (const Error& error) {
    exam.report(
        {"configuration", Health::problem, error.what(), "correct that file, or remove it"});
  }
}

}  // namespace

bool check_installation(Examination& exam) {
  const std::string build =
      fmt::format("sdirect {}, built for Slurm {}", version(), slurm_version());
  try {
    slurm::site();
  } catch (const Error& error) {
    if (has_text(error.what(), "runs with libslurm")) {
      exam.report({"versions", Health::problem, error.what(),
                   "build sdirect again on this host, or load the module that matches its Slurm"});
      return false;
    }
    exam.report({"versions", Health::ok, build});
    exam.report({"configuration", Health::problem, error.what(),
                 "set SLURM_CONF to the cluster's slurm.conf, or unset it to use the installed "
                 "one; if that is at fault, tell the administrators"});
    return false;
  }
  const slurm::Site& site = slurm::site();
  exam.report({"versions", Health::ok, build});
  check_command(exam, "sbatch", "for the site's plugins");
  if (site.has_accounting)
    check_command(exam, "sacct", "for jobs that the controller has forgotten");
  exam.report(
      {"configuration", Health::ok,
       fmt::format("{} names the cluster {}",
                   site.configuration_file.value_or("Slurm's configuration"), site.cluster)});
  check_own_files(exam);
  return true;
}

}  // namespace doctor

std::string_view to_string(Health health) {
  if (health == Health::ok) return "ok";
  return health == Health::warning ? "warning" : "problem";
}

std::vector<Finding> diagnose(const DoctorOptions& options) {
  doctor::Examination exam(options);
  try {
    if (!doctor::check_installation(exam)) return exam.findings;
    doctor::check_daemons(exam);
    if (exam.configured) doctor::check_submission(exam);
  } catch (const slurm::Abandoned&) {
    return exam.findings;
  }
  return exam.findings;
}

}  // namespace sdirect
