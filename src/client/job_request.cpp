#include "sdirect/job_request.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "system/files.hpp"
#include "system/variable.hpp"

namespace sdirect {
namespace {

namespace fs = std::filesystem;

/// The path under which sbatch would record the script.
fs::path locate_script(const fs::path& path, const fs::path& first_folder) {
  if (path.native().starts_with('.') || path.is_absolute()) return path;
  const std::string search_path = variable("PATH");
  std::vector<std::string_view> folders = split(search_path, ':');
  folders.insert(folders.begin(), first_folder.native());
  std::error_code ignored;
  for (const std::string_view folder : folders) {
    fs::path candidate = fs::absolute(folder / path, ignored);
    if (fs::exists(candidate, ignored)) return candidate;
  }
  return path;
}

/// In plain ASCII on one line, so that nothing that reads a script can take it for anything else.
std::string quoted_for_bash(std::string_view word) {
  std::string text = "$'";
  for (const char letter : word) {
    if (letter == '\0') throw BadInput("a program's argument cannot hold a NUL byte");
    const bool plain = letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
    text += plain ? std::string(1, letter)
                  : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return text + "'";
}

}  // namespace

JobRequest JobRequest::from_script(const fs::path& path, std::vector<std::string> arguments,
                                   const fs::path& folder) {
  const fs::path found = locate_script(path, folder);
  JobRequest request = from_text(read_file(found, max_script_size));
  request.script_path = found;
  request.arguments = std::move(arguments);
  return request;
}

JobRequest JobRequest::from_standard_input() {
  return from_text(read_all(STDIN_FILENO, "standard input", max_script_size));
}

JobRequest JobRequest::from_text(std::string text) {
  JobRequest request;
  request.script = std::move(text);
  return request;
}

JobRequest JobRequest::from_command(std::string command) {
  JobRequest request;
  request.set("wrap", std::move(command));
  return request;
}

JobRequest JobRequest::from_program(const std::vector<std::string>& words) {
  if (words.empty() || words.front().empty()) throw BadInput("there is no program to run");
  // Not sh, which may drop the functions that a module system has exported.
  std::string script = "#!/usr/bin/env bash\nexec --";
  // Not as the script's arguments, of which sbatch drops each that is a colon.
  for (const std::string& word : words) script.append(" ").append(quoted_for_bash(word));
  JobRequest request = from_text(script + "\n");
  const std::string name = fs::path(words.front()).filename();
  if (!name.empty()) request.set("job-name", name);
  return request;
}

JobRequest& JobRequest::set(std::string_view option, std::optional<std::string> value) {
  auto& list = later_components.empty() ? options : later_components.back();
  list.push_back({std::string(option), std::move(value)});
  return *this;
}

JobRequest& JobRequest::add_component() {
  later_components.emplace_back();
  return *this;
}

}  // namespace sdirect
