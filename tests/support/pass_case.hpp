// Runs one pass test that is written as text IR. tests/passes/README.md describes the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nacre/pass.hpp"

namespace nacre::test {

struct PassCaseResult {
  /// What is wrong, apart from the expectation.
  std::vector<std::string> faults;
  /// What follows the separator, and what should by what the passes did.
  std::string expected;
  std::string actual;
  /// The file with `actual` as its expectation.
  std::string updated;
};

/// `default_passes` run if the case names none.
PassCaseResult run_pass_case(std::string_view text, std::string_view default_passes, const PassRegistry& registry = {});

}  // namespace nacre::test
