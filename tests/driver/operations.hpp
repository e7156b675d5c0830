// Every arithmetic operation, with its types and with how closely Vulkan pins down its result.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/precision.hpp"
#include "nacre/op.hpp"

namespace nacre::test {

/// One lane of one result, and the operands that it came from, each lane by lane.
struct Sample {
  std::span<const Rough> a, b, c;
  std::size_t lane;
  Rough result;  ///< The interpreter's.
};

struct Operation {
  Op op;
  /// "f*3 = f*3*2 f*2" takes a matrix of two columns and a vector, and gives a vector. A type is b,
  /// u (unsigned), i (signed) or f, with a width unless it has the one under test. "u,u" is a pair.
  std::string signature;
  /// How far from the true result a driver may be. With none, or where it gives 0, the bits are fixed.
  double (*error)(const Sample&) = nullptr;
};

std::vector<Operation> integer_operations(std::uint32_t width);
std::vector<Operation> float_operations(std::uint32_t width);

}  // namespace nacre::test
