// Turning returns into breaks, which inlining and merging returns share.
#pragma once

#include "nacre/shader.hpp"

namespace nacre::opt {

/// Leaves the writer room for the blocks that it adds.
inline constexpr std::uint32_t deepest_nesting = limits::nesting - 16;

inline bool may_return_by_phi(Function function) {
  return function.type().is_void() || !function.type().holds_handle();
}

/// Makes each return in `block` leave the block. Gives it a result like that of `model`, a function
/// or a call, and returns that, or no value if it is void.
inline Value break_instead_of_returning(Inst block, Value model) {
  const bool is_void = model.type().is_void();
  walk(block.first_region(), [&](Inst inst) {
    if (!inst.is(Op::Return, Op::ReturnValue)) return;
    is_void ? inst.rewrite(Op::Break, {block}) : inst.rewrite(Op::Break, {block, inst.arg(0)});
  });
  if (is_void) return {};
  const Value result = block.add_phi(model.type());
  result.set_marks(model.marks() & Mark::RelaxedPrecision);
  return result;
}

}  // namespace nacre::opt
