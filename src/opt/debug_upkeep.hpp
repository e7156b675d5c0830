// Keeps debug information true and valid when the code that it describes moves or goes.
#pragma once

#include "nacre/debug_info.hpp"
#include "nacre/side_table.hpp"

namespace nacre::opt {

/// The neighbours of an instruction, debug information aside, which must not change what passes do.
inline Inst next_code(Inst inst) {
  do inst = inst.next();
  while (is_debug_info(inst));
  return inst;
}
inline Inst previous_code(Inst inst) {
  do inst = inst.prev();
  while (is_debug_info(inst));
  return inst;
}

/// No code sees a DebugValue right before an exit, and it would keep an empty arm from being an edge.
inline void drop_values_before(Inst exit) {
  while (debug_op(exit.prev()) == DebugOp::Value) exit.prev().erase();
}

/// Says of the code from `first` up to `call`, a callee's body, that it was inlined at `call`.
void note_inlined(Inst first, Inst call);

}  // namespace nacre::opt
