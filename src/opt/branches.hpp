// Dead and needless control flow. The forward sweep calls these as it enters and leaves constructs.
#pragma once

#include <span>

#include "opt/memory_state.hpp"

namespace nacre::opt {

/// Turns an if into a block of the arm that it always takes.
void keep_arm(Inst construct, bool condition);

/// "if not c { a } else { b }" becomes "if c { b } else { a }".
void remove_negation(Inst construct);

/// Turns a switch into a block if it always takes one case.
void resolve_switch(Inst construct, MemorySummary& summary);

/// Makes a loop's only `continue` the end of its body, if the one other thing there is an exit.
///
///     if %c { a; continue };  break      =>      if not %c { break };  a;  continue
/// Returns whether it did.
bool move_continue_to_end(Inst exit);

/// Turns a loop that never repeats, and has no continuing region, into a block.
void remove_back_edge(Inst loop);

/// Moves code out of a construct that control leaves by one way, or by none. `edges` are its exits.
/// Returns whether it did: the state of memory is then that of the edge, and nothing is to merge.
///
///     if %c { return } else { a }      =>      if %c { return };  a
bool flatten(Inst construct, std::span<const Edge> edges);

/// Where a block is only there for the exits of one construct in it, makes the two one.
///
///     block { if %c { a; break }; b }      =>      if %c { a } else { b }
void absorb_into_block(Inst block, std::span<const Edge> edges);

}  // namespace nacre::opt
