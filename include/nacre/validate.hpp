#pragma once

#include <optional>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre {

/// Checks the IR's own rules: operands, types, scopes, terminators and exits. The message of the
/// first fault shows its instruction. Vulkan's rules are left to spirv-val.
std::optional<Error> validate(const Shader& shader);

}  // namespace nacre
