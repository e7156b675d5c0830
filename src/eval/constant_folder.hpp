// Computes operations on constants while compiling.
#pragma once

#include <cstdint>

#include "nacre/shader.hpp"

namespace nacre {

class ConstantFolder {
 public:
  explicit ConstantFolder(const Shader& shader) : shader_(shader) {}

  /// The interned constant that `inst` computes. No value if an operand is not constant, if the
  /// evaluator lacks the operation, if SPIR-V leaves the result undefined, or if the module may not
  /// hold such a constant.
  Value fold(Inst inst);

 private:
  void read_header();

  const Shader& shader_;
  bool has_read_header_ = false;
  // Each is a sum of widths.
  std::uint8_t flushed_widths_ = 0;
  std::uint8_t truncated_widths_ = 0;
  std::uint8_t disputed_widths_ = 0;  // entry points may round these floats differently
};

}  // namespace nacre
