#pragma once

#include <vector>

#include "nacre/shader.hpp"
#include "nacre/spec_constants.hpp"

namespace nacre::opt {

/// A specialised copy of `source`, which is only read. Arms that the values rule out, and functions
/// that only they call, are never looked at. Throws an Error for a bad value.
Shader copy_variant(const Shader& source, const std::vector<SpecValue>& values);

}  // namespace nacre::opt
