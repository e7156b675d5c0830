// Three steps, each only where it is needed:
//
// 1. A loop gets one back edge, at its very end, and a continuing region that nothing leaves early.
// 2. An exit from deep inside an if's arm or a case becomes a break from a block around that arm.
// 3. An exit that crosses a loop, or a break that crosses a switch, goes in stages, with a flag:
//
//        block ^b {                      block ^b {
//          loop {                          %left = loop {
//            if %c { break ^b }     =>       if %c { break true }
//            if %d { break }                 if %d { break false }
//          }                               }
//          ...                             if %left { break ^b }
#include "spirv/legal_exits.hpp"

#include <algorithm>
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/side_table.hpp"

namespace nacre::spirv {
namespace {

// The instruction of the surrounding region that the writer turns into the exit's branch.
Inst branch_of(Inst exit) { return conditional_exit(exit.parent().owner()) == exit ? exit.parent().owner() : exit; }

// The back edge: "repeat", "if %c { break }; repeat" or "if %c { repeat }; break" at the loop's end.
bool is_back_edge(Inst exit, Inst loop) {
  const Inst last = loop.last_region().last();
  const Inst other = conditional_exit(last.prev());
  if (exit != last && exit != other) return false;
  const auto repeats = [&](Inst inst) { return inst && inst.is(Op::Repeat) && inst.target().owner() == loop; };
  const auto breaks = [&](Inst inst) { return inst && inst.is(Op::Break) && inst.target() == loop; };
  return repeats(last) ? exit == last || breaks(exit) : repeats(other) && breaks(last);
}

struct Faults {
  std::vector<Inst> loops;
  std::vector<Inst> deep_exits;
  bool has_crossing_exits = false;
};

class FaultFinder {
 public:
  explicit FaultFinder(Function function) { visit(function.body(), {}); }

  Faults faults;

 private:
  struct Context {
    Inst loop;
    Inst breakable;
    Inst continuing_loop;  // the innermost loop whose continuing region this is in
  };

  void visit(Region region, const Context& context) {
    for (Inst inst = region.first(); inst; inst = inst.next()) {
      if (!inst.has(Trait::Construct)) continue;
      Context inner = context;
      if (!inst.is(Op::If)) inner.breakable = inst;
      if (inst.is(Op::Loop)) inner.loop = inst;
      for (const Region child : inst.regions()) {
        if (inst.is(Op::Loop) && child.prev()) inner.continuing_loop = inst;
        visit(child, inner);
      }
      if (inst.is(Op::Loop) && continuing_of(inst) && !is_back_edge(inst.last_region().last(), inst))
        faults.loops.push_back(inst);
    }
    check(region.last(), context);
  }

  void check(Inst terminator, const Context& context) {
    if (context.continuing_loop) check_stays_in_continuing(terminator, context.continuing_loop);
    if (!terminator.has(Trait::Exit)) return;
    const Inst construct = construct_of(terminator.target());
    if (terminator.is(Op::Repeat)) {
      if (!is_back_edge(terminator, construct)) faults.loops.push_back(construct);
    } else if (terminator.is(Op::Fallthrough) || construct.is(Op::If)) {
      if (terminator.parent().owner() != construct && branch_of(terminator).parent().owner() != construct)
        faults.deep_exits.push_back(terminator);
    } else if (construct != (construct.is(Op::Loop) ? context.loop : context.breakable)) {
      faults.has_crossing_exits = true;
    }
  }

  void check_stays_in_continuing(Inst terminator, Inst innermost) {
    const Inst destination = terminator.has(Trait::Exit) ? construct_of(terminator.target()) : Inst();
    if (destination == innermost && is_back_edge(terminator, innermost)) return;
    for (Region region = terminator.parent(); !region.owner().is(Op::Function); region = region.owner().parent()) {
      if (region.owner().is(Op::Loop) && region.prev()) faults.loops.push_back(region.owner());
      if (region.owner() == destination) break;
    }
  }
};

void give_one_back_edge(Inst loop) {
  if (const Region continuing = continuing_of(loop)) merge_continuing_into_body(loop, exits_to(continuing));
  const Region body = loop.first_region();
  const std::vector<Inst> repeats = exits_to(body);
  if (repeats.empty() || (repeats.size() == 1 && is_back_edge(repeats[0], loop))) return;

  const Region continuing = loop.add_region();
  std::vector<Value> values;
  for (const Inst repeat : repeats) {
    values = {continuing};
    for (const Value passed : repeat.args(1)) values.push_back(passed);
    repeat.rewrite(Op::Continue, values);
  }
  values.clear();
  for (const Value param : body.phis()) {
    values.push_back(continuing.add_phi(param.type()));
    values.back().set_marks(param.marks());
  }
  Builder({continuing, {}}).exit(body, values);
}

void wrap_arm_of(Inst exit) {
  const Inst construct = construct_of(exit.target());
  if (construct.is(Op::Block)) return;  // an earlier exit of this arm has done it
  Region arm = exit.parent();
  while (arm.owner() != construct) arm = arm.owner().parent();
  gather_exits(arm, exit.target());
}

class ExitRouter {
 public:
  void visit(Region region) {
    for (const Inst inst : region) {
      if (inst.is(Op::Continue) || (inst.is(Op::Break) && !inst.target().is(Op::If))) pending_.push_back(inst);
      if (!inst.has(Trait::Construct)) continue;
      const std::size_t first = pending_.size();
      for (const Region child : inst.regions()) visit(child);
      if (!inst.is(Op::If)) route_out_of(inst, first);
    }
  }

 private:
  [[gnu::noinline]] void route_out_of(Inst construct, std::size_t first) {
    std::vector<Inst> breaks;
    std::vector<Value> targets;  // of the exits that cannot cross the construct
    std::size_t kept = first;
    for (std::size_t i = first; i < pending_.size(); ++i) {
      const Inst exit = pending_[i];
      const Inst destination = construct_of(exit.target());
      if (destination == construct) {
        if (exit.is(Op::Break)) breaks.push_back(exit);
      } else if (destination.is(Op::Loop) && !construct.is(Op::Loop)) {
        pending_[kept++] = exit;
      } else {
        breaks.push_back(exit);
        if (std::ranges::find(targets, exit.target()) == targets.end()) targets.push_back(exit.target());
      }
    }
    pending_.resize(kept);
    if (!targets.empty()) stage_exits(construct, breaks, targets);
  }

  void stage_exits(Inst construct, const std::vector<Inst>& breaks, const std::vector<Value>& targets) {
    const Shader& shader = construct.shader();
    const bool ends_normally = std::ranges::any_of(breaks, [&](Inst exit) { return exit.target() == construct; });
    const auto needs_flag = [&](Value target) { return ends_normally || target != targets.back(); };

    std::vector<Value> values;
    const auto add_values = [&](Inst exit, Value target) {
      for (const Value phi : target.phis())
        values.push_back(exit.target() == target ? exit.passed(phi.phi_index()) : shader.undef(phi.type()));
    };
    for (const Inst exit : breaks) {
      values = {construct};
      add_values(exit, construct);
      for (const Value target : targets) {
        if (needs_flag(target)) values.push_back(shader.boolean(exit.target() == target));
        add_values(exit, target);
      }
      exit.rewrite(Op::Break, values);
    }

    if (!ends_normally) erase_after(construct);
    Builder builder(Cursor::after(construct));
    builder.location() = construct.location();
    for (const Value target : targets) {
      Builder leave = builder;
      if (needs_flag(target)) {
        const Inst test = builder.begin_construct(Op::If, {construct.add_phi(shader.bool_type())}, 2);
        leave.cursor() = {test.last_region(), {}};
        leave.exit(test);
        leave.cursor() = {test.first_region(), {}};
      }
      values.clear();
      for (const Value phi : target.phis()) {
        values.push_back(construct.add_phi(phi.type()));
        values.back().set_marks(phi.marks());
      }
      pending_.push_back(leave.exit(target, values));
    }
    if (!ends_normally) std::erase_if(pending_, [](Inst exit) { return exit.is_removed(); });
  }

  std::vector<Inst> pending_;
};

}  // namespace

Inst conditional_exit(Inst inst) {
  if (!inst.is(Op::If) || inst.literal(1) != 0) return {};
  const bool stays_if_true = only_yields(inst.first_region());
  if (stays_if_true == only_yields(inst.last_region())) return {};
  const Inst exit = (stays_if_true ? inst.last_region() : inst.first_region()).first();
  return exit.has(Trait::Exit) ? exit : Inst();
}

bool has_illegal_exits(Function function) {
  if (!function.has_body() || !function.shader().may_have(Op::If, Op::Switch, Op::Loop, Op::Block)) return false;
  const Faults faults = FaultFinder(function).faults;
  return !faults.loops.empty() || !faults.deep_exits.empty() || faults.has_crossing_exits;
}

void legalize_exits(Function function) {
  // Staging an exit can erase the end of a loop, so the steps repeat until nothing is left.
  while (has_illegal_exits(function)) {
    SparseTable<bool> is_mended;
    for (const Inst loop : FaultFinder(function).faults.loops)
      if (!std::exchange(is_mended[loop], true)) give_one_back_edge(loop);
    for (const Inst exit : FaultFinder(function).faults.deep_exits) wrap_arm_of(exit);
    ExitRouter().visit(function.body());
  }
}

}  // namespace nacre::spirv
