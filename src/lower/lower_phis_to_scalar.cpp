// Gives each lane of a vector phi a phi of its own, so that lanes are allocated, and die, one by one.
//
//     %v: vec2<f32> = if %c { yield %a } ...   =>   %x: f32, %y: f32 = if %c { yield a.x, a.y } ...
//                                                   %v: vec2<f32> = composite_construct %x, %y
#include <map>

#include "nacre/control_flow.hpp"
#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

class PhiSplitter {
 public:
  void run(const Shader& shader) {
    for (const Function function : shader.functions()) split_in(function.body());
    // Only now is each vector that an exit passes made of lanes, which need no extracting.
    for (const auto& [id, target] : targets_) pass_lanes(shader.at(id), target);
    leftovers_.sweep();
  }

 private:
  struct Target {
    std::vector<std::uint32_t> vectors;  // which of its phis they were
    std::vector<Inst> exits;
  };

  void split_in(Region region) {
    for (const Inst inst : region) {
      if (inst.has(Trait::Exit) && !targets_.empty()) {
        if (const auto found = targets_.find(inst.target().id()); found != targets_.end())
          found->second.exits.push_back(inst);
      }
      if (!inst.has(Trait::Construct)) continue;
      split_phis(inst, Cursor::after(inst));
      for (const Region inner : inst.regions()) split_phis(inner, Cursor::at_start(inner));
      for (const Region inner : inst.regions()) split_in(inner);
    }
  }

  void split_phis(Value target, Cursor start_of_scope) {
    const std::uint32_t count = target.phi_count();
    if (count == 0) return;
    const Inst construct = construct_of(target);
    Builder before = Builder::replacing(construct);
    Builder inside = before;
    inside.cursor() = start_of_scope;
    std::vector<std::pair<Value, Value>> vectors;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Value phi = target.phi(i);
      if (!phi.type().is_vector()) continue;
      inside.marks() = phi.marks();
      const Value vector = inside.build(phi.type(), [&](std::uint32_t lane) {
        const Value scalar =
            target.add_phi(phi.type().scalar(), phi.arg_count() != 0 ? before.part(phi.arg(0), lane) : Value());
        scalar.set_marks(phi.marks());
        return scalar;
      });
      vector.set_notes(phi.first_note());
      leftovers_.suspect(vector);
      leftovers_.suspect_operands(phi);
      targets_[target.id()].vectors.push_back(i);
      vectors.emplace_back(phi, vector);
    }
    if (construct.is(Op::Loop) && target == construct.first_region()) rebuild_in_continuing(construct, vectors);
    for (const auto& [phi, vector] : vectors) phi.replace_with(vector);
  }

  // A loop's parameters are in scope in its continuing region, but what its body makes of them is not.
  void rebuild_in_continuing(Inst loop, const std::vector<std::pair<Value, Value>>& vectors) {
    const Region continuing = continuing_of(loop);
    if (!continuing || vectors.empty()) return;
    Builder b = Builder::replacing(loop);
    b.cursor() = Cursor::at_start(continuing);
    SparseTable<Value> twins;
    for (const auto& [phi, vector] : vectors) {
      const Value twin = copy_instruction(b, vector, vector.type(), operands_of(vector));
      twins[phi] = twin;
      leftovers_.suspect(twin);
    }
    replace_uses_in(continuing, [&](Value used) { return twins.contains(used) ? twins.get(used) : used; });
  }

  void pass_lanes(Value value, const Target& target) {
    for (const Inst exit : target.exits) {
      Builder b = Builder::replacing(exit);
      for (const std::uint32_t index : target.vectors) {
        const Value vector = exit.passed(index);
        for (std::uint32_t lane = 0; lane < vector.type().lanes(); ++lane) exit.add_arg(b.part(vector, lane));
        leftovers_.suspect(vector);
      }
    }
    value.remove_dead_phis(target.exits);
  }

  std::map<Id, Target> targets_;
  Leftovers leftovers_;
};

}  // namespace

bool lower_phis_to_scalar(Shader& shader) {
  return track_progress(shader, [&] { PhiSplitter().run(shader); });
}

}  // namespace nacre
