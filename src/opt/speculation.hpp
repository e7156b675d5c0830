// Running an instruction where the program might not have.
#pragma once

#include "nacre/value.hpp"

namespace nacre::opt {

inline bool is_speculatable(Inst inst) {
  return inst.has(Trait::Speculatable) && !inst.is_decorated() && !inst.type().holds_handle() &&
         !inst.type().scalar().is(Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV);
}

/// A promise not to wrap held only where the instruction was.
inline void speculate(Inst inst, Cursor cursor) {
  inst.set_marks(inst.marks() & ~(Mark::NoSignedWrap | Mark::NoUnsignedWrap));
  inst.move_to(cursor);
}

}  // namespace nacre::opt
