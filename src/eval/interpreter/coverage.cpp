#include "eval/interpreter/coverage.hpp"

#include <algorithm>

#include "ir/grammar.hpp"

namespace nacre::eval {
namespace {

// One more for each halving of the distance.
std::uint8_t closeness_of(Leaf leaf, Lane a, Lane b) {
  int digits = static_cast<int>(std::bit_width(std::max(a, b) - std::min(a, b)));
  if (leaf.kind == Leaf::Float) {
    const double distance = float_value(a, leaf.width) - float_value(b, leaf.width);
    if (!std::isfinite(distance)) return 0;
    digits = distance == 0 ? -8 : std::clamp(std::ilogb(distance), -8, 16);
  }
  return static_cast<std::uint8_t>(100 - digits);
}

bool is_ordinary(Leaf leaf, Lane bits) {
  if (leaf.kind != Leaf::Float) return bits != 0;
  const double number = float_value(bits, leaf.width);
  return number != 0 && std::isfinite(number);
}

}  // namespace

Probe::Probe(Machine& machine, Inst inst) {
  if (!inst.has(Trait::Pure) || eval::shape_of(inst.type()).scalar == Scalar::None) return;
  result = machine.slot(inst);
  leaf = machine.layout(inst.type().scalar()).leaf;
  if (inst.is(Op::All, Op::Any)) votes = machine.slot(inst.arg(0));
  if (!grammar::is_comparison(inst.op()) || inst.arg_count() != 2) return;
  left = machine.slot(inst.arg(0), result.lanes);
  right = machine.slot(inst.arg(1), result.lanes);
  compared = machine.layout(inst.arg(0).type().scalar()).leaf;
}

// Of a large workgroup it looks at a few invocations, spread evenly.
void Coverage::note(const Machine& machine, Inst inst, const Probe& probe) {
  Record& record = records_[inst.id()];
  const auto approach = [&](std::uint8_t closeness) {
    if (closeness <= record.closeness) return;
    record.closeness = closeness;
    record.draws = machine.world().draw_count();
  };
  if (record.events == 0) record.draws = machine.world().draw_count();
  record.events |= record.events != 0 ? RanAgain : Ran;
  if (probe.result.lanes == 0) return;
  const Machine::Invocations& active = machine.active();
  for (std::size_t i = 0; i < active.size(); i += 1 + active.size() / 16) {
    if (probe.votes.lanes != 0) {
      const Lane* votes = probe.votes[active[i]].bits;
      const auto in_favour = std::count(votes, votes + probe.votes.lanes, inst.is(Op::All) ? 1 : 0);
      approach(static_cast<std::uint8_t>(in_favour));
    }
    for (std::size_t lane = 0; lane < probe.result.lanes; ++lane) {
      const std::size_t at = std::size_t{active[i]} * probe.result.lanes + lane;
      if (probe.result.undefined[at]) continue;
      if (probe.leaf.kind == Leaf::Bool && probe.result.bits[at] == 0) record.events |= GaveFalse;
      if (is_ordinary(probe.leaf, probe.result.bits[at])) record.events |= GaveOrdinary;
      if (probe.left.lanes == 0) continue;
      if (probe.left.bits[at] == probe.right.bits[at]) record.events |= ComparedEquals;
      approach(closeness_of(probe.compared, probe.left.bits[at], probe.right.bits[at]));
    }
  }
}

}  // namespace nacre::eval
