// What must hold for any bytes at all. libFuzzer and the seeded tests both call these.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace nacre::test {

struct FuzzOutcome {
  /// Whether the input got past the reader or parser.
  bool was_accepted = false;
  /// What is wrong, or empty.
  std::string fault = {};
};

struct FuzzTarget {
  std::string_view name;
  bool takes_text;
  FuzzOutcome (*run)(std::string_view bytes);
};

/// "spirv", "text" and "interpreter".
std::span<const FuzzTarget> fuzz_targets();

}  // namespace nacre::test
