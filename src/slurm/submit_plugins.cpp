#include <glob.h>

#include <filesystem>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "slurm/api.hpp"
#include "slurm/sbatch_dialect.hpp"
#include "slurm/site.hpp"
#include "system/files.hpp"

namespace sdirect::slurm {
namespace {

constexpr std::size_t largest_stack_file = 1 << 20;

std::vector<std::string> files_matching(const std::string& pattern) {
  glob_t matches{};
  const Owned<glob_t, globfree> owner(&matches);
  if (glob(pattern.c_str(), 0, nullptr, &matches) != 0) return {};
  return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
}

std::vector<std::string> spank_plugins(const std::string& first_file) {
  std::vector<std::string> plugins;
  std::vector<std::string> files{first_file};
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::filesystem::path file = files[next];
    const std::string text = read_file_if_present(file, largest_stack_file).value_or("");
    for (const std::string_view line : split(text, '\n')) {
      const auto words = items(cut(line, '#').head, white_space);
      if (words.size() < 2) continue;
      if (words[0] != "include") {
        plugins.emplace_back(words[1]);
        continue;
      }
      for (const std::string& included : files_matching(file.parent_path() / words[1])) {
        if (!contains(files, included)) files.push_back(included);
      }
    }
  }
  return plugins;
}

}  // namespace

SubmitPlugins submit_plugins() {
  site();
  SubmitPlugins plugins;
  const std::string filters = text_of(slurm_conf.cli_filter_plugins);
  for (std::string_view filter : items(filters, ", ")) {
    filter.remove_prefix(filter.rfind('/') + 1);
    if (filter != "none") plugins.cli_filters.emplace_back(filter);
  }
  plugins.spank = spank_plugins(site().plugin_stack);
  return plugins;
}

}  // namespace sdirect::slurm
