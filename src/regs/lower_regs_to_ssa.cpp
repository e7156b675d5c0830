// Turns registers that have no dynamic index into SSA values. Each read asks for the value that
// reaches it, and only that makes a phi, as in Braun et al., "Simple and Efficient Construction of
// Static Single Assignment Form" (2013). The search goes by the sorted positions of a cell's writes,
// so it steps over constructs that have none.
//
//     if %c { write_register %r, %a }          %x = if %c { yield %a }
//     else { write_register %r, %b }      =>   else { yield %b }
//     %x = read_register %r
#include <algorithm>
#include <map>
#include <vector>

#include "nacre/control_flow.hpp"
#include "nacre/dominance.hpp"
#include "nacre/pass.hpp"
#include "nacre/register_passes.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

// A write of some lanes is a write of all, with the others read first.
void widen_write(RegisterAccess write) {
  Builder builder = Builder::replacing(write);
  const Type type = write.reg().type();
  std::vector<Value> args = {read_register(builder, write.place()), write.value()};
  for (std::uint32_t lane = 0; lane < type.lanes(); ++lane)
    args.push_back(write.shader().literal(write.writes_lane(lane) ? type.lanes() + lane : lane));
  write_register(builder, write.place(), builder.emit(Op::VectorShuffle, type, args));
  write.erase();
}

class SsaBuilder {
 public:
  SsaBuilder(Function function, const SideTable<bool>& is_indexed) : order_(analysis<Dominance>(function)) {
    walk(function.body(), [&](Inst inst) { index(inst, is_indexed); });
    std::ranges::sort(writes_);
    std::ranges::sort(constructs_);
    std::ranges::sort(exits_);
    for (const Inst read : reads_) replace(RegisterAccess(read));
    while (!unfilled_.empty()) {
      const auto [cell, phi] = unfilled_.back();
      unfilled_.pop_back();
      fill(cell, phi);
    }
    for (const Inst inst : doomed_) inst.erase();
  }

 private:
  using Cell = std::pair<Position, std::uint32_t>;  // a register and an element of it
  using Link = std::pair<Position, Position>;

  Cell cell_of(RegisterAccess access) const { return {order_.position(access.reg()), access.base()}; }

  void index(Inst inst, const SideTable<bool>& is_indexed) {
    const Position where = order_.position(inst);
    if (inst.has(Trait::Construct)) constructs_.emplace_back(order_.position(inst.parent()), where);
    if (inst.has(Trait::Exit)) exits_.emplace_back(order_.position(inst.target()), where);
    if (!(is_register_access(inst) || inst.has(Trait::Register)) ||
        is_indexed.get(inst.has(Trait::Register) ? inst : inst.arg(0)))
      return;
    if (is_register_write(inst)) writes_.emplace_back(cell_of(RegisterAccess(inst)), where);
    (inst.is(Op::ReadRegister) ? reads_ : doomed_).push_back(inst);
  }

  void replace(RegisterAccess read) {
    const Value value = value_before(cell_of(read), read);
    if (!loses_non_uniform(read, value)) return read.replace_with(value);
    read.rewrite(Op::CopyObject, {value});
  }

  Value value_before(Cell cell, Inst place) {
    // The declaration is the first write, of an undefined value.
    const auto next = std::ranges::lower_bound(writes_, std::pair(cell, order_.position(place)));
    const bool is_written = next != writes_.begin() && std::prev(next)->first == cell;
    const Position last = is_written ? std::prev(next)->second : cell.first;
    const Position following = next != writes_.end() && next->first == cell ? next->second : order_.bound();

    Region region = place.parent();
    for (; last < order_.position(region); region = region.owner().parent()) {
      const Inst construct = region.owner();
      const bool is_written_in_earlier_region = last > order_.position(construct);
      if (construct.is(Op::If) && is_written_in_earlier_region) return value_before(cell, construct);
      if (is_written_in_earlier_region) return value_at_start(cell, region);
      if (construct.is(Op::Loop) && following < order_.end_of(construct))
        return phi_for(cell, construct.first_region());
    }
    const Inst write = order_.at(last);
    if (write.parent() == region) return is_written ? write.arg(1) : write.shader().undef(write.type());
    const auto after = std::ranges::lower_bound(constructs_, Link(order_.position(region), last));
    return phi_for(cell, order_.at(std::prev(after)->second));
  }

  // For a continuing region or a case.
  Value value_at_start(Cell cell, Region region) {
    const bool comes_from_head = region.owner().is(Op::Switch) && exits_of(region).empty();
    return comes_from_head ? value_before(cell, region.owner()) : phi_for(cell, region);
  }

  Value phi_for(Cell cell, Value target) {
    Value& phi = phis_[{cell, order_.position(target)}];
    if (phi) return phi;
    const Value reg = order_.at(cell.first);
    const Value undefined = reg.shader().undef(reg.type());
    const bool has_first_value = exit_op_for(target) == Op::Repeat || exit_op_for(target) == Op::Fallthrough;
    phi = target.add_phi(reg.type(), has_first_value ? undefined : Value());
    phi.set_marks(reg.marks() & Mark::RelaxedPrecision);
    phi.set_name(reg.name());
    for (const Link& exit : exits_of(target)) order_.at(exit.second).add_arg(undefined);
    unfilled_.emplace_back(cell, phi);
    return phi;
  }

  void fill(Cell cell, Value phi) {
    if (phi.arg_count() != 0) phi.set_arg(0, value_before(cell, phi.owner().owner()));
    for (const Link& link : exits_of(phi.owner())) {
      const Inst exit = order_.at(link.second);
      exit.set_arg(1 + phi.phi_index(), value_before(cell, exit));
    }
  }

  std::span<const Link> exits_of(Value target) const {
    const Position where = order_.position(target);
    return {std::ranges::lower_bound(exits_, Link(where, 0)), std::ranges::lower_bound(exits_, Link(where + 1, 0))};
  }

  const Dominance& order_;
  std::vector<std::pair<Cell, Position>> writes_;
  std::vector<Link> constructs_;  // each region's own
  std::vector<Link> exits_;       // to each target
  std::vector<Inst> reads_;
  std::vector<Inst> doomed_;
  std::map<std::pair<Cell, Position>, Value> phis_;
  std::vector<std::pair<Cell, Value>> unfilled_;
};

}  // namespace

bool lower_regs_to_ssa(Shader& shader) {
  if (!shader.may_have(Op::Register, Op::UniformRegister)) return false;
  return track_progress(shader, [&] {
    SideTable<bool> is_indexed(shader);
    walk(shader, [&](Inst inst) {
      if (is_register_access(inst) && RegisterAccess(inst).index()) is_indexed[inst.arg(0)] = true;
    });
    walk(shader, [&](Inst inst) {
      if (inst.is(Op::WriteLanes) && !is_indexed[inst.arg(0)]) widen_write(RegisterAccess(inst));
    });
    for (const Function function : shader.functions()) const SsaBuilder builder(function, is_indexed);
  });
}

}  // namespace nacre
