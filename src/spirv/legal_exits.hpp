// The IR lets an exit leave any construct around it. SPIR-V does not.
#pragma once

#include "nacre/shader.hpp"

namespace nacre::spirv {

/// For an If that is nothing but "leave when the condition is true, or false": the exit. The writer
/// makes it one branch, with no construct.
Inst conditional_exit(Inst inst);

bool has_illegal_exits(Function function);

/// Rewrites the function so that SPIR-V can express each exit.
void legalize_exits(Function function);

}  // namespace nacre::spirv
