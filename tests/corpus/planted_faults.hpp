// Makes the mistakes that an optimiser might, to measure how many of them a check catches.
#pragma once

#include <random>
#include <string>

#include "nacre/shader.hpp"

namespace nacre::test {

enum class FaultKind : std::uint8_t { Operation, Comparison, Constant, PhiArgument };

/// Changes one instruction, chosen at random among those that can have such a fault, and leaves the
/// shader valid. Returns the instruction as it was, or an empty string if there is none. The change
/// may happen to make no difference.
std::string plant_fault(Shader& shader, FaultKind kind, std::mt19937& random);

}  // namespace nacre::test
