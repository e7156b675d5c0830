// Keeps debug information true and valid when the code that it describes moves or goes.
#pragma once

#include "nacre/side_table.hpp"

namespace nacre::opt {

bool has_debug_info(const Shader& shader);

/// Points debug declarations that name an erased function or variable to DebugInfoNone.
void forget_erased_globals(Shader& shader);

/// Says of the code from `first` up to `call`, a callee's body, that it was inlined at `call`.
void note_inlined(Inst first, Inst call);

}  // namespace nacre::opt
