#pragma once

#include "vulkan/run.hpp"

namespace nacre::test {

struct Interpreted {
  Words words;
  std::vector<bool> is_undefined;  ///< For each word.
};

/// Runs the interpreter as run_on_driver runs the driver, with the driver's subgroup size, and
/// gives one buffer. All that the shader uses must be in `inputs`. Throws nacre::Error.
Interpreted interpret(const Module& module, const DriverInputs& inputs, DescriptorKey result);

}  // namespace nacre::test
