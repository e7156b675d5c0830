// Constants as numbers.
#pragma once

#include <optional>

#include "nacre/shader.hpp"

namespace nacre {

/// The bits of one lane of a constant scalar or vector, or nothing for any other value.
std::optional<std::uint64_t> lane_bits(Value value, std::uint32_t lane = 0);
/// The same lane as a number, if it is an IEEE float.
std::optional<double> lane_float(Value value, std::uint32_t lane = 0);
/// Whether every lane is the constant `number`. The two zeros differ.
bool is_float_constant(Value value, double number);

/// A float of 16, 32 or 64 bits, or a vector with it in every lane.
Value float_constant(Type type, double number);

}  // namespace nacre
