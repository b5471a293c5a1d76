#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "client/prepare.hpp"
#include "model/file_pattern.hpp"
#include "model/record.hpp"
#include "model/text.hpp"
#include "slurm/sbatch_dialect.hpp"
#include "slurm/site.hpp"
#include "system/files.hpp"

namespace sdirect {
namespace {

namespace fs = std::filesystem;

struct Folder {
  fs::path path;
  /// False if the rest of its name depends on the job's number or the like.
  bool whole = true;
};

Folder known_folder(const fs::path& pattern, const JobStatus& job) {
  Folder folder{fs::path(canonical_pattern(pattern.native(), slurm::release())).parent_path()};
  // %a would come out as the stand-in that a job outside an array gets.
  while (differs_by_task(folder.path.native()) ||
         expand_file_pattern(folder.path.native(), job).empty()) {
    folder = {folder.path.parent_path(), false};
  }
  folder.path = expand_file_pattern(folder.path.native(), job);
  return folder;
}

std::optional<std::string> obstacle(const Folder& folder) {
  std::error_code error;
  fs::path existing = folder.path;
  while (!fs::exists(existing, error) && existing.has_relative_path())
    existing = existing.parent_path();
  if (!fs::is_directory(existing, error)) return existing.native() + " is not a folder";
  if (access(existing.c_str(), W_OK | X_OK) != 0) {
    return fmt::format("cannot write in {}: {}", existing.native(), last_system_error());
  }
  if (slurm::dialect().nodes_make_output_folders) return std::nullopt;
  if (fs::create_directories(folder.path, error); error) {
    return fmt::format("cannot make {}: {}", folder.path.native(), error.message());
  }
  if (!folder.whole) return "this Slurm makes no folders, and the folder's name is not known yet";
  return std::nullopt;
}

}  // namespace

std::vector<std::string> prepare_output_folders(const Plan& plan) {
  const Settings& settings = plan.settings.front();
  JobStatus job;
  job.user = value_of(plan.environment, "USER").value_or("");
  job.name = plan.components.empty() ? value_of(settings, "job-name").value_or("")
                                     : plan.components.front().name.value_or("");
  std::error_code error;
  const fs::path work_dir = fs::current_path(error) / value_of(settings, "chdir").value_or("");

  std::vector<std::string> notes;
  for (const auto& pattern : {value_of(settings, "output").value_or(usual_output(false)),
                              value_of(settings, "error").value_or("none")}) {
    const fs::path file = work_dir / pattern;
    if (to_lower(pattern) == "none" || access(file.c_str(), W_OK) == 0) continue;
    // The job is still sent: its nodes may have file systems that this host does not.
    if (const auto cause = obstacle(known_folder(file, job))) {
      notes.push_back(
          fmt::format("the job will fail at its start unless its node can create {}: {}",
                      file.native(), *cause));
    }
  }
  return notes;
}

}  // namespace sdirect
