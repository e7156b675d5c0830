// Data for a generated program, and what the program makes of it.
#pragma once

#include "nacre/shader.hpp"
#include "vulkan/run.hpp"

namespace nacre::test {

inline constexpr DescriptorKey data_key = {0, 0};

DriverInputs make_inputs(std::uint32_t seed);
/// The data buffer after a run in the interpreter. Throws an Error if any of it is undefined.
Words interpret(const Shader& shader, const DriverInputs& inputs);

}  // namespace nacre::test
