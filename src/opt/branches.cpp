#include "opt/branches.hpp"

#include <vector>

#include "nacre/builder.hpp"
#include "nacre/rewrite.hpp"
#include "opt/debug_upkeep.hpp"

namespace nacre::opt {
namespace {

void replace_phis(Value target, Inst exit) {
  for (std::uint32_t i = 0; i < target.phi_count(); ++i) {
    const Value phi = target.phi(i);
    Value value = exit ? exit.passed(i) : phi.arg(0);
    if (loses_non_uniform(phi, value)) {
      value = Builder(Cursor::before(exit ? exit : construct_of(target))).emit(Op::CopyObject, phi.type(), {value});
      value.set_marks(Mark::NonUniform);
    }
    phi.replace_with(value);
  }
}

void become_block(Inst construct, Region body) {
  for (const Region region : construct.regions())
    if (region != body) region.erase();
  body.set_default(false);
  body.set_args({});
  construct.rewrite(Op::Block, {});
}

Region case_always_taken(Inst construct) {
  if (construct.arg(0).is(Op::Constant, Op::Undef)) return case_for(construct, construct.arg(0).bits());
  return construct.first_region().next() ? Region() : construct.first_region();
}

// Nothing follows a construct that is never left at its end, so its results have no uses.
void end_region_at(Inst construct) {
  for (std::uint32_t i = 0; i < construct.phi_count(); ++i) construct.phi(i).erase();
  construct.remove_dead_phis({});
  if (construct.next().is(Op::Unreachable)) return;
  erase_after(construct);
  Builder(Cursor::after(construct)).emit(Op::Unreachable, {}, {});
}

bool flatten_endless(Inst construct) {
  end_region_at(construct);
  if (!construct.is(Op::If, Op::Block)) return true;
  // The arm that stays is best a bare exit, which is one branch in SPIR-V.
  const Region first = construct.first_region();
  const Region moved = construct.last_region().first().has(Trait::Exit) ? first : construct.last_region();
  construct.next().erase();
  move_range(moved.first(), {}, Cursor::after(construct));
  if (construct.is(Op::Block)) {
    construct.erase();
  } else {
    Builder({moved, {}}).exit(construct);
  }
  return true;
}

// Moves what comes before `inner` out of the block, which then takes the place of `inner`.
void become(Inst block, Inst inner) {
  move_range(block.first_region().first(), inner, Cursor::before(block));
  block.rewrite(inner.op(), operands_of(inner));
  block.set_location(inner.location());
}

bool is_inside(Inst inst, Inst construct, Inst limit) {
  while (inst != construct && inst != limit) inst = inst.parent().owner();
  return inst == construct;
}

}  // namespace

void keep_arm(Inst construct, bool condition) {
  become_block(construct, condition ? construct.first_region() : construct.last_region());
}

void remove_negation(Inst construct) {
  const bool has_weights = construct.arg_count() > 2;
  if (has_weights || !construct.arg(0).is(Op::LogicalNot)) return;
  construct.set_arg(0, construct.arg(0).arg(0));
  construct.first_region().move_to_end_of(construct);
}

void resolve_switch(Inst construct, MemorySummary& summary) {
  const Region body = case_always_taken(construct);
  if (!body) return;
  replace_phis(body, {});
  body.remove_dead_phis({});
  // The cases that it falls into follow it.
  for (Region region = body; region;) {
    const Region next = region.next_region();
    const std::vector<Inst> exits = next ? exits_to(next) : std::vector<Inst>();
    if (!exits.empty()) {
      const Inst exit = exits.size() == 1 && exits[0] == region.last() ? exits[0] : gather_exits(region, next);
      if (exit != exits[0]) summary.share_extent(exit.prev(), region);
      replace_phis(next, exit);
      exit.erase();
    }
    if (region != body) move_range(region.first(), {}, {body, {}});
    region = exits.empty() ? Region() : next;
  }
  become_block(construct, body);
}

bool move_continue_to_end(Inst exit) {
  const Region arm = exit.parent();
  const Inst test = arm.owner();
  if (!test.is(Op::If) || test.parent() != exit.target().prev() || !next_code(test).has(Trait::Terminator) ||
      test.phi_count() != 0)
    return false;
  const Region other = arm.prev() ? test.first_region() : test.last_region();
  if (!only_yields(other) || exits_to(test).size() != 1) return false;
  const Inst yield = other.first();
  move_range(test.next(), {}, {other, {}});
  move_range(arm.first(), {}, Cursor::after(test));
  yield.move_to({arm, {}});
  return true;
}

void remove_back_edge(Inst loop) {
  replace_phis(loop.first_region(), {});
  loop.first_region().remove_dead_phis({});
  loop.rewrite(Op::Block, {});
}

bool flatten(Inst construct, std::span<const Edge> edges) {
  if (edges.empty()) return flatten_endless(construct);
  const Inst exit = edges[0].exit;
  const Region region = exit.parent();
  if (edges.size() != 1 || region.owner() != construct || !construct.is(Op::If, Op::Block)) return false;
  replace_phis(construct, exit);
  construct.remove_dead_phis({exit});
  move_range(region.first(), exit, Cursor::after(construct));
  if (construct.is(Op::Block)) construct.erase();
  return true;
}

void absorb_into_block(Inst block, std::span<const Edge> edges) {
  const Region body = block.first_region();
  const Inst last = body.last();

  if (const Inst inner = last.prev(); last.is(Op::Unreachable) && inner.is(Op::Switch, Op::Loop)) {
    // Nothing breaks from `inner`, or the block would go on after it.
    for (const Edge& edge : edges)
      if (!is_inside(edge.exit, inner, block)) return;
    if (!exits_to(inner).empty()) return;
    become(block, inner);
    for (const Region region : inner.regions()) region.move_to_end_of(block);
    body.erase();
    return;
  }

  const Inst early = edges[0].exit;
  const Region arm = early.parent();
  const Inst inner = arm.owner();
  const bool has_one_early_exit = edges.size() == 1 || (edges.size() == 2 && edges[1].exit == last);
  if (!has_one_early_exit || !inner.is(Op::If) || inner.parent() != body || inner.phi_count() != 0) return;
  const bool leaves_if_true = arm == inner.first_region();
  const Region other = leaves_if_true ? inner.last_region() : inner.first_region();
  if (!only_yields(other) || exits_to(inner).size() != 1) return;
  become(block, inner);
  arm.move_to_end_of(block);
  inner.erase();
  if (leaves_if_true) body.move_to_end_of(block);
}

}  // namespace nacre::opt
