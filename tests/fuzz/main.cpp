// libFuzzer's entry points. FUZZ_PARSER names the parser, and its seeds are written to FUZZ_SEEDS.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "fuzz/properties.hpp"

namespace {

const ParserProperties* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  const char* name = std::getenv("FUZZ_PARSER");
  const char* folder = std::getenv("FUZZ_SEEDS");
  if (name == nullptr || folder == nullptr) std::abort();
  const auto found = std::ranges::find(parser_properties(), name, &ParserProperties::name);
  if (found == parser_properties().end()) std::abort();
  chosen = &*found;
  for (std::size_t at = 0; at < chosen->seeds.size(); ++at)
    std::ofstream(folder + ("/" + std::to_string(at))) << chosen->seeds[at];
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->check({reinterpret_cast<const char*>(data), size});
  return 0;
}
