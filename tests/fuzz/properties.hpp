#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What must hold for a parser, whatever it is given.
struct ParserProperties {
  std::string name;
  /// Valid inputs to start from.
  std::vector<std::string> seeds;
  /// Says whether the input was accepted. Throws anything but sdirect::Error if a property fails.
  bool (*check)(std::string_view input);
};

std::span<const ParserProperties> parser_properties();
