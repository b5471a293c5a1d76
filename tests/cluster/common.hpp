#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include "support/checks.hpp"
#include "support/lab.hpp"
#include "support/private_cluster.hpp"

using namespace lab;

/// A test with a working folder of its own.
#define LAB_TEST(name) TEST_CASE_METHOD(lab::Workspace, name)

// Catch2 would take a JSON value for a range, and print each element without end.
template <>
struct Catch::StringMaker<Json> {
  static std::string convert(const Json& value) { return value.dump(); }
};
