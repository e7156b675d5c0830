#pragma once

#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "support/spirv_tools.hpp"

namespace nacre::test {

/// What `nacre opt -O` writes.
inline Module optimized(const Module& input) {
  Shader shader = read_spirv(input).value();
  optimization_pipeline().run(shader).value();
  return write_spirv(shader).value();
}

}  // namespace nacre::test
