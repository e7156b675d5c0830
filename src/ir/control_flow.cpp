#include "nacre/control_flow.hpp"

#include "nacre/builder.hpp"

namespace nacre {

Op exit_op_for(Value target) {
  if (!target.is(Op::Region)) return Op::Break;
  if (target.owner().is(Op::Switch)) return Op::Fallthrough;
  return target.prev() ? Op::Continue : Op::Repeat;
}

Region case_for(Inst construct, std::uint64_t selector) {
  Region fallback;
  for (const Region region : construct.regions()) {
    if (region.is_default()) fallback = region;
    for (const Value value : region.args())
      if (value.bits() == selector) return region;
  }
  return fallback;
}

std::vector<Inst> exits_to(Value target) {
  std::vector<Inst> exits;
  const auto collect = [&](Inst inst) {
    if (inst.has(Trait::Exit) && inst.target() == target) exits.push_back(inst);
  };
  if (exit_op_for(target) != Op::Fallthrough) {
    for (const Region region : construct_of(target).regions()) walk(region, collect);
  } else if (target.prev()) {
    walk(Region(target.prev()), collect);
  }
  return exits;
}

Inst gather_exits(Region region, Value target) {
  Builder builder(Cursor::at_start(region));
  const Inst block = builder.begin_construct(Op::Block, {}, 1);
  move_range(block.next(), {}, {block.first_region(), {}});
  std::vector<Value> values;
  walk(block.first_region(), [&](Inst inst) {
    if (!inst.has(Trait::Exit) || inst.target() != target) return;
    values = {block};
    for (const Value passed : inst.args(1)) values.push_back(passed);
    inst.rewrite(Op::Break, values);
  });
  values.clear();
  for (const Value phi : target.phis()) {
    values.push_back(block.add_phi(phi.type()));
    values.back().set_marks(phi.marks());
  }
  builder.cursor() = Cursor::after(block);
  return builder.exit(target, values);
}

void merge_continuing_into_body(Inst loop, Values continues) {
  const Region body = loop.first_region();
  const Region continuing = continuing_of(loop);
  const bool ends_body = continues.size() == 1 && continues[0] == body.last();
  const Inst exit = ends_body ? continues[0] : gather_exits(body, continuing);
  for (std::uint32_t i = 0; i < continuing.phi_count(); ++i) continuing.phi(i).replace_with(exit.passed(i));
  exit.erase();
  move_range(continuing.first(), {}, {body, {}});
  continuing.erase();
}

void erase_after(Inst inst) {
  while (const Inst next = inst.next()) next.erase();
}

}  // namespace nacre
