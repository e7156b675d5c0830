// One sweep. A value or an arrival depends on some others, and is divergent if any of them is.
// Inside loops that may be found out later, so there the dependences are kept as a graph, over which
// each finding spreads. The time is linear in the code, and in the constructs that exits leave.
#include "nacre/divergence.hpp"

#include "nacre/control_flow.hpp"
#include "nacre/memory.hpp"
#include "support/scratch.hpp"

namespace nacre {
namespace {

bool is_uniform_input(Value variable) {
  const Value note = variable.decoration(Decoration::BuiltIn);
  if (!note) return false;
  switch (note.literal<BuiltIn>(1)) {
    case BuiltIn::NumWorkgroups:
    case BuiltIn::WorkgroupId:
    case BuiltIn::WorkgroupSize:
    case BuiltIn::NumSubgroups:
    case BuiltIn::SubgroupId:
    case BuiltIn::SubgroupSize: return true;
    default: return false;
  }
}

bool is_divergent_global(Value value) {
  if (!value.is(Op::Variable, Op::UntypedVariableKHR)) return false;
  switch (value.type().storage_class()) {
    case StorageClass::UniformConstant:
    case StorageClass::Uniform:
    case StorageClass::PushConstant:
    case StorageClass::StorageBuffer:
    case StorageClass::Workgroup: return false;
    case StorageClass::Input: return !is_uniform_input(value);
    default: return true;
  }
}

// A subgroup operation that gives all lanes one result, whatever their operands.
bool agrees_across_subgroup(Inst inst) {
  const auto spans_subgroup = [&] {
    return inst.arg(0).is(Op::Constant) && inst.arg(0).bits() == static_cast<std::uint32_t>(Scope::Subgroup);
  };
  switch (inst.op()) {
    case Op::SubgroupBallotKHR:
    case Op::SubgroupFirstInvocationKHR:
    case Op::SubgroupAllKHR:
    case Op::SubgroupAnyKHR:
    case Op::SubgroupAllEqualKHR: return true;
    case Op::GroupNonUniformAll:
    case Op::GroupNonUniformAny:
    case Op::GroupNonUniformAllEqual:
    case Op::GroupNonUniformBroadcast:
    case Op::GroupNonUniformBroadcastFirst:
    case Op::GroupNonUniformBallot: return spans_subgroup();
    case Op::GroupNonUniformIAdd:
    case Op::GroupNonUniformFAdd:
    case Op::GroupNonUniformIMul:
    case Op::GroupNonUniformFMul:
    case Op::GroupNonUniformSMin:
    case Op::GroupNonUniformUMin:
    case Op::GroupNonUniformFMin:
    case Op::GroupNonUniformSMax:
    case Op::GroupNonUniformUMax:
    case Op::GroupNonUniformFMax:
    case Op::GroupNonUniformBitwiseAnd:
    case Op::GroupNonUniformBitwiseOr:
    case Op::GroupNonUniformBitwiseXor:
    case Op::GroupNonUniformLogicalAnd:
    case Op::GroupNonUniformLogicalOr:
    case Op::GroupNonUniformLogicalXor:
      return spans_subgroup() && inst.literal<GroupOperation>(1) == GroupOperation::Reduce;
    default: return false;
  }
}

// Whether equal operands give equal results. Reading an image does not count: a subpass input
// gives each fragment its own texel.
bool follows_operands(Inst inst) {
  if (inst.has(Trait::Pure)) return !inst.has(Trait::Convergent, Trait::Divergent);
  return inst.is(Op::Load) ? !has_ordering_operands(inst) : inst.is(Op::ReadRegister, Op::UniformRegister, Op::Modify);
}

}  // namespace

class DivergenceBuilder {
 public:
  DivergenceBuilder(Divergence& result, Function function) : out_(result), order_(result.order_) {
    for (const Value param : function.params()) out_.is_divergent_[order_.position(param)] = 1;
    nodes_.extend_with_zeros(order_.bound());
    edges_.push_back({});
    visit(function.body());
  }

 private:
  struct Node {
    std::uint32_t newest_edge : 31;
    std::uint32_t has_exits : 1;  // of an arrival: an exit to it has been met
  };
  struct Edge {
    Position dependent;
    std::uint32_t older;
  };

  void visit(Region region) {
    for (Inst inst = region.first(); inst; inst = inst.next()) {
      if (inst.has(Trait::Result)) {
        visit_result(inst);
      } else if (inst.has(Trait::Exit)) {
        visit_exit(inst);
      } else if (inst.has(Trait::Construct)) {
        open_loops_ += inst.is(Op::Loop) ? 1 : 0;
        open_targets(inst);
        for (const Region inner : inst.regions()) visit(inner);
        open_loops_ -= inst.is(Op::Loop) ? 1 : 0;
      }
    }
  }

  void visit_result(Inst inst) {
    const Position where = order_.position(inst);
    if (!follows_operands(inst)) {
      out_.is_divergent_[where] = inst.has(Trait::Convergent) && agrees_across_subgroup(inst) ? 0 : 1;
      return;
    }
    for (const Value arg : inst.args()) depend(where, arg);
  }

  [[gnu::noinline]] void open_targets(Inst construct) {
    const auto open = [&](Value target) {
      const Position arrival = order_.arrival(target);
      if (construct.is(Op::If, Op::Switch)) depend(arrival, construct.arg(0));
      for (const Value phi : target.phis()) {
        const Position where = arrival + 1 + phi.phi_index();
        depend(where, arrival, true);
        for (const Value first : phi.args()) depend(where, first);
      }
    };
    open(construct);
    for (const Region region : construct.regions()) open(region);
  }

  // Lanes get ahead of others by this exit if any may be waiting inside its target: at another arm,
  // or where an earlier exit took them. In a loop any exit may have been earlier.
  [[gnu::noinline]] void visit_exit(Inst exit) {
    const Value target = exit.target();
    const Position arrival = order_.arrival(target);
    for (std::uint32_t i = 0; i < target.phi_count(); ++i) depend(arrival + 1 + i, exit.passed(i));

    bool has_left_loop = false;
    const auto pass = [&](Value waiting_place) {
      const Position place = order_.arrival(waiting_place);
      if (place != arrival && (has_left_loop || nodes_[place].has_exits)) depend(arrival, place, open_loops_ != 0);
    };
    for (Region region = exit.parent(); out_.is_divergent_[arrival] == 0; region = region.owner().parent()) {
      const Inst construct = region.owner();
      const bool is_last = construct == construct_of(target);
      if (is_last && !exit.is(Op::Break)) break;
      if (region.next()) pass(region.next());
      if (construct.is(Op::Loop)) pass(construct.first_region());
      if (is_last) break;
      if (construct.is(Op::If, Op::Switch)) depend(arrival, construct.arg(0));
      has_left_loop |= construct.is(Op::Loop);
      pass(construct);
    }
    nodes_[arrival].has_exits = 1;
  }

  void depend(Position dependent, Value source) {
    if (const Position where = order_.position(source)) return depend(dependent, where, open_loops_ != 0);
    if (is_divergent_global(source)) spread(dependent);
  }

  void depend(Position dependent, Position source, bool may_change) {
    if (out_.is_divergent_[dependent] != 0) return;
    if (out_.is_divergent_[source] != 0) return spread(dependent);
    Node& node = nodes_[source];
    if (!may_change || edges_[node.newest_edge].dependent == dependent) return;
    edges_.push_back({dependent, node.newest_edge});
    node.newest_edge = edges_.size() - 1;
  }

  void spread(Position where) {
    while (true) {
      if (std::exchange(out_.is_divergent_[where], 1) == 0)
        for (std::uint32_t edge = nodes_[where].newest_edge; edge != 0; edge = edges_[edge].older)
          work_.push_back(edges_[edge].dependent);
      if (work_.empty()) return;
      where = work_.pop_back();
    }
  }

  Divergence& out_;
  const Dominance& order_;
  PodVector<Node> nodes_;
  PodVector<Edge> edges_;
  PodVector<Position> work_;
  std::uint32_t open_loops_ = 0;
};

Divergence::Divergence(Function function) : order_(analysis<Dominance>(function)), is_divergent_(order_.bound()) {
  const DivergenceBuilder builder(*this, function);
}

bool Divergence::is_divergent(Value value) const {
  const Position where = order_.position(value);
  return where != 0 ? is_divergent_[where] != 0 : !value.is_global() || is_divergent_global(value);
}

}  // namespace nacre
