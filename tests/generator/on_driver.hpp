// Generated programs on the Vulkan driver. One thread at a time may use this.
#pragma once

#include "generator/plans.hpp"

namespace nacre::test {

/// Requires that `after` gives on the driver what `before` gives in the interpreter.
std::optional<Finding> compare_with_driver(const Shader& before, const Shader& after);

/// As Plan::trial, for a program whose results Vulkan defines, and with that comparison.
Trial driver_trial(const Plan& plan, std::uint64_t seed, GeneratorOptions options = {});

}  // namespace nacre::test
