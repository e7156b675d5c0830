// SPIR-V has no registers, so the writer makes variables of them.
#pragma once

#include "nacre/shader.hpp"

namespace nacre::spirv {

/// Whether a function has registers, and no phi that could be one.
bool is_in_register_form(Function function);

/// Replaces the phis of a function whose exits are legal, and keeps them legal.
void replace_legal_phis_with_registers(Function function);

void replace_registers_with_variables(Shader& shader);

}  // namespace nacre::spirv
