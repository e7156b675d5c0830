#pragma once

#include <string>

#include "vulkan/run.hpp"

namespace nacre::test {

/// What a compute trap must leave in its buffer, worked out in C++ from its source and its header.
/// Words that the header leaves to the device are taken from `actual`.
Words expected_trap_buffer(const std::string& name, const DriverInputs& inputs, const Words& actual);

}  // namespace nacre::test
