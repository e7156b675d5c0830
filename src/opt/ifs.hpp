// Three passes over ifs: convert_ifs.cpp, merge_ifs.cpp and share_arms.cpp.
#pragma once

#include "nacre/control_flow.hpp"
#include "opt/outline.hpp"

namespace nacre::opt {

/// Whether an arm ends by yielding to its own if.
inline bool yields(Region arm) { return arm.last().is(Op::Break) && arm.last().target() == arm.owner(); }

inline bool has_hint(Inst construct, SelectionControl hint) { return has_flag(construct.literal(1), hint); }

/// Calls `visit(construct, is_plain)` for each if, inner ones first. An if is plain when only the
/// ends of its arms yield to it. `visit` may change that if and what comes before it.
template <class Visit>
void for_each_if(const Shader& shader, Visit&& visit) {
  if (!shader.may_have(Op::If)) return;
  for (const Function function : shader.functions())
    for (const Outline::If& found : analysis<Outline>(function).ifs) visit(found.construct, found.is_plain);
}

/// Whether all of `region` before `end` can run unconditionally at a cost of at most `budget`,
/// which it then reduces.
bool fits_budget(Region region, Inst end, unsigned& budget);
/// Moves all of `region` before `end` in front of `construct`.
void speculate_prefix(Region region, Inst end, Inst construct);

}  // namespace nacre::opt
