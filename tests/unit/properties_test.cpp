#include "fuzz/properties.hpp"

#include <random>

#include <catch2/generators/catch_generators_range.hpp>
#include "support/checks.hpp"

namespace {

/// A seed with a few pieces dropped, repeated, or replaced by pieces of another.
std::string mutated(const std::vector<std::string>& seeds, std::mt19937& random) {
  std::string text = seeds[random() % seeds.size()];
  for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
    const std::string& donor = seeds[random() % seeds.size()];
    std::string piece = donor.substr(random() % donor.size(), random() % 4);
    if (random() % 8 == 0) piece.assign(1, static_cast<char>(random()));
    text.replace(random() % (text.size() + 1), random() % 4, piece);
  }
  return text;
}

}  // namespace

TEST_CASE("each parser keeps its properties on damaged input") {
  const ParserProperties& parser =
      parser_properties()[GENERATE(range<std::size_t>(0, parser_properties().size()))];
  CAPTURE(parser.name);
  for (const std::string& seed : parser.seeds) CHECK(parser.check(seed));
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string input = mutated(parser.seeds, random);
    CAPTURE(input);
    REQUIRE_NOTHROW(accepted += parser.check(input) ? 1 : 0);
  }
  CHECK(accepted > 100);
  CHECK(accepted < 2900);
}
