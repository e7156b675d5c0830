// Three passes over ifs: convert_ifs.cpp, merge_ifs.cpp and share_arms.cpp.
#pragma once

#include <algorithm>
#include <vector>

#include "nacre/control_flow.hpp"

namespace nacre::opt {

/// Whether an arm ends by yielding to its own if.
inline bool yields(Region arm) { return arm.last().is(Op::Break) && arm.last().target() == arm.owner(); }

inline bool has_hint(Inst construct, SelectionControl hint) { return has_flag(construct.literal_or_zero(1), hint); }

namespace ifs {

// `jumped_to` holds the open ifs that something other than the end of an arm jumps to.
template <class Visit>
void visit_ifs(Region region, std::vector<Inst>& jumped_to, Visit& visit) {
  for (Inst inst = region.first(); inst;) {
    const Inst next = inst.next();
    if (inst.has(Trait::Construct)) {
      const std::size_t first = jumped_to.size();
      for (const Region inner : inst.regions()) visit_ifs(inner, jumped_to, visit);
      const auto own = std::remove(jumped_to.begin() + static_cast<std::ptrdiff_t>(first), jumped_to.end(), inst);
      const bool is_plain = own == jumped_to.end();
      jumped_to.erase(own, jumped_to.end());
      if (inst.is(Op::If)) visit(inst, is_plain);
    }
    inst = next;
  }
  const Inst last = region.last();
  if (last.is(Op::Break) && last.target().is(Op::If) && last.target() != region.owner())
    jumped_to.push_back(last.target());
}

}  // namespace ifs

/// Calls `visit(construct, is_plain)` for each if, inner ones first. An if is plain when only the
/// ends of its arms yield to it. `visit` may change that if and what comes before it.
template <class Visit>
void for_each_if(const Shader& shader, Visit&& visit) {
  if (!shader.may_have(Op::If)) return;
  std::vector<Inst> jumped_to;
  for (const Function function : shader.functions()) ifs::visit_ifs(function.body(), jumped_to, visit);
}

/// Whether all of `region` before `end` can run unconditionally at a cost of at most `budget`,
/// which it then reduces.
bool fits_budget(Region region, Inst end, unsigned& budget);
/// Moves all of `region` before `end` in front of `construct`.
void speculate_prefix(Region region, Inst end, Inst construct);

}  // namespace nacre::opt
