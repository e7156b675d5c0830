#pragma once

#include <gtest/gtest.h>

#include "nacre/pipeline.hpp"

namespace nacre::test {

/// `shader` after `pipeline` in checked mode, which must change it once and not again.
inline Shader lowered(Shader shader, const Pipeline& pipeline) {
  EXPECT_TRUE(pipeline.run(shader, {.check = true, .observers = {}}).value()) << "nothing changed";
  EXPECT_FALSE(pipeline.run(shader).value()) << "a second run made progress";
  return shader;
}

inline Shader lowered(Shader shader, std::string_view passes) {
  return lowered(std::move(shader), Pipeline::parse(passes).value());
}

}  // namespace nacre::test
