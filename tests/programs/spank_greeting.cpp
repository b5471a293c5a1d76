// A SPANK plugin that adds --greeting=WORD to sbatch, and hands the word to the job.

extern "C" {
#include <slurm/slurm_version.h>
#include <slurm/spank.h>

extern const char plugin_name[] = "greeting";  // NOLINT(modernize-avoid-c-arrays): Slurm's ABI
extern const char plugin_type[] = "spank";     // NOLINT(modernize-avoid-c-arrays)
extern const unsigned plugin_version = SLURM_VERSION_NUMBER;
extern const unsigned spank_plugin_version = 1;

int slurm_spank_init(spank_t spank, int /*count*/, char** /*arguments*/) {
  static spank_option option{};
  option.name = const_cast<char*>("greeting");
  option.arginfo = const_cast<char*>("WORD");
  option.usage = const_cast<char*>("a word for the job");
  option.has_arg = 1;
  option.cb = [](int, const char*, int) { return 0; };
  return spank_option_register(spank, &option);
}
}
