#include "logs/spool.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "system/files.hpp"
#include "system/variable.hpp"

namespace sdirect::logs {

Spool::Spool(const std::filesystem::path& job_folder) {
  std::string cause;
  for (const std::filesystem::path& parent :
       {job_folder, std::filesystem::path(variable("HOME"))}) {
    std::string name = parent / ".sdirect-XXXXXX";
    // Slurm drops the backslashes of a path, and then expands nothing in it.
    const bool usable = parent.is_absolute() && !contains(name, '\\');
    if (usable && mkdtemp(name.data()) != nullptr) {
      folder_ = name;
      return;
    }
    if (cause.empty()) cause = usable ? last_system_error() : "its name has a backslash";
  }
  throw BadInput(
      fmt::format("cannot make a folder for the job's output in {} ({}), nor in your "
                  "home: name files for it with --output and --error",
                  job_folder.native(), cause));
}

Spool::~Spool() {
  std::error_code ignored;
  if (!kept_) std::filesystem::remove_all(folder_, ignored);
}

std::string Spool::pattern(std::string_view stream) const {
  std::string text;
  for (const char letter : folder_.native()) text.append(letter == '%' ? 2 : 1, letter);
  return fmt::format("{}/%A_%a.{}", text, stream);
}

const std::filesystem::path& Spool::keep() {
  kept_ = true;
  return folder_;
}

}  // namespace sdirect::logs
