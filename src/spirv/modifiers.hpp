#pragma once

#include "spirv/encoder.hpp"

namespace nacre::spirv {

/// Writes a Modify or a Saturate as the SPIR-V instructions that it stands for.
void write_modifier(Encoder& encoder, Inst modifier);

}  // namespace nacre::spirv
