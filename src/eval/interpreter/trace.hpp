// All that the outside can see of one run.
#pragma once

#include <vector>

#include "eval/interpreter/memory.hpp"

namespace nacre::eval {

/// One lane of an output, or of an operand of an effect.
struct Observation {
  static constexpr std::uint32_t at_end = 0xffffffff;

  std::uint32_t invocation;
  /// Counts the invocation's effects from 1.
  std::uint32_t effect;
  Place place;
  Lane bits;
  Leaf leaf;
  bool is_undefined;
  /// False for what says nothing of the shader's work, such as a payload that it left alone.
  bool is_news;
  Op op;
};

struct Trace {
  std::vector<Observation> observations;
  std::vector<Memory> memories;
  /// Executed by all invocations. Exits, blocks, loops and declarations do not count.
  std::uint64_t instructions = 0;
  /// Where an undefined value first chose a branch or an address to write, or empty.
  std::string suspicion;
};

}  // namespace nacre::eval
