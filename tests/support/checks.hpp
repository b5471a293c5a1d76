#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <string>

inline auto says(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }
