// Tries each of a few blunt edits at each place, on a copy. An edit need not keep the shader valid,
// but it must make it simpler, so that the search ends.
#include "generator/shrinker.hpp"

#include <vector>

#include "nacre/builder.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/validate.hpp"

namespace nacre::test {
namespace {

bool can_be_constant(Value value) { return value.type() && !value.type().is_void() && !value.type().holds_handle(); }

Value simplest_for(Value value) {
  return value.is(Op::Phi) && value.arg_count() != 0 ? value.arg(0) : value.shader().zero(value.type());
}

void drop(Value value) {
  if (can_be_constant(value)) {
    value.replace_with(simplest_for(value));
  } else {
    value.erase();
  }
}

void break_with_zeros(Inst terminator, Inst construct) {
  std::vector<Value> zeros;
  for (const Value phi : construct.phis()) zeros.push_back(simplest_for(phi));
  Builder(Cursor::before(terminator)).exit(construct, zeros);
  terminator.erase();
}

void remove_operand(Inst inst, std::uint32_t index) {
  std::vector<Value> rest;
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i)
    if (i != index) rest.push_back(inst.arg(i));
  inst.set_args(rest);
}

// Each edit takes a node and a number that picks a variant, and returns whether there is that variant.
using Edit = bool (*)(Value, std::uint32_t);

bool remove_instruction(Value inst, std::uint32_t variant) {
  if (variant != 0 || inst.has(Trait::Terminator) || inst.is(Op::Region, Op::Phi)) return false;
  if (inst.has(Trait::Construct))
    for (const Value phi : inst.phis()) drop(phi);
  if (!inst.is_global() || inst.is(Op::SpecConstant)) {
    drop(inst);
    return true;
  }
  for (const Inst entry : inst.shader().entry_points())
    for (std::uint32_t i = 3; i < entry.arg_count(); ++i)
      if (entry.arg(i) == inst) remove_operand(entry, i);
  inst.erase();
  return true;
}

bool remove_case(Value region, std::uint32_t variant) {
  if (variant != 0 || !region.is(Op::Region) || !region.owner().is(Op::Switch)) return false;
  region.erase();
  return true;
}

// The construct becomes a block that runs this region once.
bool keep_only_region(Value region, std::uint32_t variant) {
  if (variant != 0 || !region.is(Op::Region) || region.owner().is(Op::Block, Op::Function)) return false;
  const Inst construct = region.owner();
  for (const Region other : construct.regions()) {
    for (const Inst exit : exits_to(other)) break_with_zeros(exit, construct);
    for (const Value phi : other.phis()) drop(phi);
    other.remove_dead_phis({});
  }
  for (const Region other : construct.regions())
    if (other != region) other.erase();
  Region(region).set_default(false);
  region.set_args({});
  construct.rewrite(Op::Block, {});
  return true;
}

bool unwrap_block(Value block, std::uint32_t variant) {
  if (variant != 0 || !block.is(Op::Block)) return false;
  const Inst last = block.first_region().last();
  const bool yields = last.is(Op::Break) && last.target() == block;
  if (yields) {
    for (const Value phi : block.phis()) phi.replace_with(last.passed(phi.phi_index()));
  } else {
    erase_after(block);
  }
  move_range(block.first_region().first(), yields ? last : Inst(), Cursor::before(block));
  block.erase();
  return true;
}

bool end_plainly(Value terminator, std::uint32_t variant) {
  if (variant != 0 || !terminator.has(Trait::Terminator)) return false;
  const Inst construct = terminator.parent().owner();
  if (construct.is(Op::Function) || (terminator.is(Op::Break) && terminator.target() == construct)) return false;
  break_with_zeros(terminator, construct);
  return true;
}

bool remove_phi(Value phi, std::uint32_t variant) {
  if (variant != 0 || !phi.is(Op::Phi)) return false;
  const Value target = phi.owner();
  const Value owner = construct_of(target);
  const std::uint32_t index = phi.phi_index();
  drop(phi);
  target.remove_dead_phis(owner.is(Op::Function) ? std::vector<Inst>() : exits_to(target));
  if (!owner.is(Op::Function)) return true;
  walk(phi.shader(), [&](Inst inst) {
    if (inst.is(Op::FunctionCall) && inst.arg(0) == owner) remove_operand(inst, index + 1);
  });
  return true;
}

bool is_plain(Value inst) { return !inst.is_global() && !inst.is(Op::Region); }

bool replace_by_operand(Value inst, std::uint32_t variant) {
  if (!is_plain(inst) || inst.is(Op::Phi) || !inst.type()) return false;
  for (const Value arg : inst.args()) {
    if (arg.type() != inst.type() || arg.is(Op::Function) || variant-- != 0) continue;
    inst.replace_with(arg);
    return true;
  }
  return false;
}

bool make_operand_constant(Value inst, std::uint32_t variant) {
  if (!is_plain(inst)) return false;
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i) {
    const Value arg = inst.arg(i);
    if (arg.is_global() || !can_be_constant(arg)) continue;
    const std::uint32_t choices = arg.type().is_scalar() ? 2 : 1;
    if (variant < choices) {
      inst.set_arg(i, variant == 0 ? inst.shader().zero(arg.type()) : inst.shader().constant(arg.type(), 1));
      return true;
    }
    variant -= choices;
  }
  return false;
}

// Users before what they use, and constructs before their contents.
void list_nodes(Region region, std::vector<Id>& nodes) {
  nodes.push_back(region.id());
  for (Inst inst = region.last(); inst; inst = inst.prev()) {
    nodes.push_back(inst.id());
    if (!inst.has(Trait::Construct) && !inst.is(Op::Function)) continue;
    for (const Region inner : inst.regions()) list_nodes(inner, nodes);
    for (const Value phi : inst.phis()) nodes.push_back(phi.id());
  }
  for (const Value phi : region.phis()) nodes.push_back(phi.id());
}

class Shrinker {
 public:
  Shrinker(Shader& shader, const std::function<bool(const Shader&)>& still_fails)
      : shader_(shader), still_fails_(still_fails) {}

  bool sweep(std::initializer_list<Edit> edits) {
    std::vector<Id> nodes;
    for (const Section section : {Section::Functions, Section::Globals}) list_nodes(shader_.section(section), nodes);
    bool is_smaller = false;
    for (const Id node : nodes)
      for (const Edit edit : edits) is_smaller |= try_variants(edit, node);
    return is_smaller;
  }

 private:
  bool try_variants(Edit edit, Id node) {
    // A section is a region with no owner.
    if (shader_.at(node).is_removed() || !shader_.at(node).owner()) return false;
    for (std::uint32_t variant = 0;; ++variant) {
      Shader candidate = shader_;
      if (!edit(candidate.at(node), variant)) return false;
      if (validate(candidate) || !still_fails_(candidate)) continue;
      shader_ = std::move(candidate);
      return true;
    }
  }

  Shader& shader_;
  const std::function<bool(const Shader&)>& still_fails_;
};

}  // namespace

Shader shrink(Shader shader, const std::function<bool(const Shader&)>& still_fails) {
  Shrinker shrinker(shader, still_fails);
  while (shrinker.sweep({remove_instruction, remove_case, remove_phi}) ||
         shrinker.sweep({keep_only_region, unwrap_block, end_plainly, replace_by_operand}) ||
         shrinker.sweep({make_operand_constant})) {
  }
  return shader;
}

}  // namespace nacre::test
