// Questions about the tree of regions, and edits to it that take more than one step.
#pragma once

#include <vector>

#include "nacre/shader.hpp"

namespace nacre {

/// The exit that jumps to `target`: Break, Continue, Repeat or Fallthrough.
Op exit_op_for(Value target);

/// The construct that an exit to `target` leaves, or moves within.
inline Inst construct_of(Value target) { return target.is(Op::Region) ? target.owner() : target; }

/// A loop's continuing region, or no region.
inline Region continuing_of(Inst loop) { return loop.first_region().next_region(); }

/// Whether `region` holds only a break from its own construct.
inline bool only_yields(Region region) {
  return region.first().is(Op::Break) && region.first().target() == region.owner();
}

/// The region in which `value` comes into scope. It must not be a global.
inline Region scope_of(Value value) {
  const Value owner = value.owner();
  return owner.is(Op::Region) ? Region(owner) : owner.parent();
}

/// The region of a switch that these bits select.
Region case_for(Inst construct, std::uint64_t selector);

/// Every exit to `target`, in program order. Takes time in proportion to the construct's size.
std::vector<Inst> exits_to(Value target);

/// Moves `first` and the instructions after it, up to but not including `end`, to `cursor`. With
/// no `end` the terminator moves too.
void move_range(Inst first, Inst end, Cursor cursor);

/// Puts the contents of `region` in a new block, which its exits to `target` then leave. One such
/// exit follows the block. Returns that exit.
Inst gather_exits(Region region, Value target);

/// Appends a loop's continuing region to its body. `continues` are all the exits to that region.
void merge_continuing_into_body(Inst loop, Values continues);

/// Erases what follows `inst` in its region, the terminator included.
void erase_after(Inst inst);

}  // namespace nacre
