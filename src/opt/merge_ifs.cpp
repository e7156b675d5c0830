// Makes one if of two.
//
//     if %a { if %b { x } }              =>      if logical_and %a, %b { x }
//     if %c { x };  if %c { y }          =>      if %c { x; y }
#include "nacre/builder.hpp"
#include "nacre/optimize.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"
#include "opt/debug_upkeep.hpp"
#include "opt/ifs.hpp"

namespace nacre {
namespace opt {
namespace {

constexpr unsigned condition_budget = 2;
// Joining walks the second if, so ifs that nest deeply must not be walked at every level.
constexpr unsigned largest_joined_if = 256;

bool has_control(Inst construct) { return construct.arg_count() > 1; }

Region other_arm(Region arm) { return arm.prev() ? arm.owner().first_region() : arm.owner().last_region(); }

class IfMerger {
 public:
  void operator()(Inst construct, bool is_plain) {
    if (!is_plain || has_control(construct)) return;
    is_mergeable_[construct] = true;
    for (const Region arm : construct.regions())
      if (merge_nested(arm)) break;
    join_to_previous(construct);
  }

 private:
  bool is_mergeable(Inst inst) const { return inst.is(Op::If) && is_mergeable_.get(inst); }

  // The inner if must do its work on the same side as the outer, and skip it with the same results.
  bool merge_nested(Region arm) {
    const Inst outer = arm.owner();
    const Inst inner = arm.last().prev();
    if (!only_yields(other_arm(arm)) || !yields(arm) || !is_mergeable(inner)) return false;
    const Region work = arm.prev() ? inner.last_region() : inner.first_region();
    unsigned budget = condition_budget;
    if (!only_yields(other_arm(work)) || !fits_budget(arm, inner, budget)) return false;
    for (std::uint32_t i = 0; i < outer.phi_count(); ++i) {
      const Value passed = arm.last().passed(i);
      const bool is_inner_result = passed.is(Op::Phi) && passed.owner() == inner;
      if ((is_inner_result ? other_arm(work).last().passed(passed.phi_index()) : passed) !=
          other_arm(arm).last().passed(i))
        return false;
    }

    speculate_prefix(arm, inner, outer);
    outer.set_arg(
        0, Builder::replacing(outer).alu(arm.prev() ? Op::LogicalOr : Op::LogicalAnd, {outer.arg(0), inner.arg(0)}));
    const Inst end = work.last();
    if (yields(work)) {
      for (std::uint32_t i = 0; i < inner.phi_count(); ++i) inner.phi(i).replace_with(end.passed(i));
      move_range(work.first(), end, Cursor::before(inner));
    } else {
      arm.last().erase();
      move_range(work.first(), {}, Cursor::before(inner));
    }
    inner.erase();
    return true;
  }

  static bool is_small(Region region, unsigned& budget) {
    for (const Inst inst : region) {
      if (!is_debug_info(inst) && budget-- == 0) return false;
      if (!inst.has(Trait::Construct)) continue;
      for (const Region inner : inst.regions())
        if (!is_small(inner, budget)) return false;
    }
    return true;
  }

  void join_to_previous(Inst second) {
    const Inst first = previous_code(second);
    if (!is_mergeable(first) || first.arg(0) != second.arg(0) || !yields(first.first_region()) ||
        !yields(first.last_region()))
      return;
    unsigned budget = largest_joined_if;
    if (!is_small(second.first_region(), budget) || !is_small(second.last_region(), budget)) return;

    std::vector<Value> results;
    for (const Value phi : second.phis()) {
      results.push_back(first.add_phi(phi.type()));
      results.back().set_marks(phi.marks());
    }
    append_arm(first.first_region(), second.first_region());
    append_arm(first.last_region(), second.last_region());
    for (std::uint32_t i = 0; i < results.size(); ++i) second.phi(i).replace_with(results[i]);
    second.erase();
  }

  // In the appended code, each result of the first if is the value that this arm gives it.
  static void append_arm(Region arm, Region appended) {
    const Inst yield = arm.last();
    replace_uses_in(appended, [&](Value used) {
      return used.is(Op::Phi) && used.owner() == arm.owner() ? yield.passed(used.phi_index()) : used;
    });
    const Inst end = appended.last();
    if (yields(appended)) {
      for (const Value passed : end.args(1)) yield.add_arg(passed);
      return move_range(appended.first(), end, Cursor::before(yield));
    }
    yield.erase();
    move_range(appended.first(), {}, {arm, {}});
  }

  SparseTable<bool> is_mergeable_;
};

}  // namespace
}  // namespace opt

bool merge_ifs(Shader& shader) {
  return track_progress(shader, [&] { opt::for_each_if(shader, opt::IfMerger()); });
}

}  // namespace nacre
