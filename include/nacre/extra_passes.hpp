// Passes that -O does not run, and that builds ask spirv-opt for by name.
#pragma once

#include "nacre/pass.hpp"

namespace nacre {

/// Leaves each function one return, unless it returns an image, a sampler or a logical pointer.
bool merge_returns(Shader& shader);
/// Loads only the used members of a uniform's, push constant's or input's struct or array.
bool narrow_loads(Shader& shader);
/// Turns a scalar integer's product with a power of two into a shift.
bool multiply_by_shifting(Shader& shader);
/// Removes HLSL's semantics, user types and links to counter buffers, and their extensions.
bool strip_reflection(Shader& shader);

}  // namespace nacre
