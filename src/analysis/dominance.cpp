#include "nacre/dominance.hpp"

#include <algorithm>

#include "nacre/control_flow.hpp"

namespace nacre {

Dominance::Dominance(Function function) {
  auto order = std::make_shared<Order>();
  order->function = function;
  order->slots.reserve(std::min<Id>(function.shader().id_bound(), 512));
  order->slots.push_back({});
  order->number(function.body());
  order->index();
  first_id_ = order->first_id;
  dense_ = order->dense;
  order_ = std::move(order);
}

void Dominance::Order::number(Region region) {
  const auto add = [&](Id node) {
    slots.push_back({node, 0});
    return static_cast<Position>(slots.size() - 1);
  };
  const Position start = add(region.id());
  for (const Value phi : region.phis()) add(phi.id());
  for (Inst inst = region.first(); inst; inst = inst.next()) {
    if (!inst.has(Trait::Construct)) {
      add(inst.id());
      continue;
    }
    add(0);
    const Position head = add(inst.id());
    for (const Region inner : inst.regions()) number(inner);
    const Position end = add(0);
    slots[head].end = end;
    for (const Value phi : inst.phis()) add(phi.id());
  }
  slots[start].end = static_cast<Position>(slots.size() - 1);
}

void Dominance::Order::index() {
  constexpr std::size_t most_ids_per_position = 64;
  bound = static_cast<Position>(slots.size());
  first_id = slots[1].node;
  Id last_id = first_id;
  for (const Slot& slot : slots) {
    if (slot.node == 0) continue;
    first_id = std::min(first_id, slot.node);
    last_id = std::max(last_id, slot.node);
  }
  // With the constants in the table too, no operand takes the slower way.
  if (last_id < slots.size() * most_ids_per_position / 4) first_id = 0;
  if (last_id - first_id < slots.size() * most_ids_per_position) dense.resize(last_id - first_id + 1);
  for (Position where = 1; where < bound; ++where) {
    const Id node = slots[where].node;
    if (node != 0) (dense.empty() ? sparse[function.shader().at(node)] : dense[node - first_id]) = where;
  }
}

Position Dominance::completion(Value value) const {
  const Value target = value.is(Op::Phi) ? value.owner() : value;
  return target.is(Op::Region) || target.has(Trait::Construct) ? arrival(target) + target.phi_count() : position(value);
}

Position Dominance::scope_end(Value value) const {
  if (value.is(Op::Region)) return end_of(value);
  const Region scope = scope_of(value);
  const bool is_loop_parameter = value.is(Op::Phi) && value.owner() == scope && scope.owner().is(Op::Loop);
  return end_of(is_loop_parameter ? scope.owner().last_region() : scope);
}

}  // namespace nacre
