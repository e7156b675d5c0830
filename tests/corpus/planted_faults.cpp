#include "corpus/planted_faults.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

#include "nacre/control_flow.hpp"
#include "nacre/text.hpp"

namespace nacre::test {
namespace {

using Families = std::vector<std::vector<Op>>;

// Any operation of a family fits where another stands.
const Families operations = {
    {Op::IAdd, Op::ISub, Op::IMul},
    {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv},
    {Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor},
    {Op::ShiftLeftLogical, Op::ShiftRightLogical},
    {Op::LogicalAnd, Op::LogicalOr},
    {Op::FMin, Op::FMax},
    {Op::UMin, Op::UMax},
    {Op::SMin, Op::SMax},
    {Op::Sin, Op::Cos},
    {Op::Floor, Op::Ceil},
};
const Families comparisons = {
    {Op::IEqual, Op::INotEqual},
    {Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan, Op::UGreaterThanEqual},
    {Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual},
    {Op::FOrdEqual, Op::FOrdNotEqual, Op::FUnordNotEqual},
    {Op::FOrdLessThan, Op::FOrdLessThanEqual, Op::FOrdGreaterThan, Op::FOrdGreaterThanEqual},
};

struct Site {
  Inst inst;
  std::function<void()> plant;
};

void add_swaps(Inst inst, const Families& families, std::vector<Site>& sites) {
  for (const std::vector<Op>& family : families) {
    if (std::ranges::find(family, inst.op()) == family.end()) continue;
    std::vector<Value> args;
    for (const Value arg : inst.args()) args.push_back(arg);
    for (const Op other : family)
      if (other != inst.op()) sites.push_back({inst, [=] { inst.rewrite(other, args); }});
  }
}

// The constant plus one, for a 32-bit number.
Value next_constant(Value constant) {
  if (!constant.is(Op::Constant) || constant.type().width() != 32) return {};
  const Shader& shader = constant.shader();
  if (constant.type().is_int()) return shader.constant(constant.type(), constant.bits() + 1);
  const Value next = shader.f32(std::bit_cast<float>(static_cast<std::uint32_t>(constant.bits())) + 1);
  return next != constant ? next : Value();
}

void add_constants(Inst inst, std::vector<Site>& sites) {
  if (!inst.has(Trait::Speculatable, Trait::Exit) && !inst.is(Op::Store)) return;
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i)
    if (const Value next = next_constant(inst.arg(i))) sites.push_back({inst, [=] { inst.set_arg(i, next); }});
}

bool is_in_scope(Value value, Inst user) {
  if (value.is_global()) return true;
  const Inst definition = value.is(Op::Phi) ? value.owner() : value;
  for (Value at = user; !at.is(Op::Function); at = at.prev() && !at.is(Op::Region) ? at.prev() : at.owner())
    if (at == definition) return at.is(Op::Region) || !value.is(Op::Phi) || at.parent() == user.parent();
  return false;
}

// An exit passes what another passes, or what it passes to another phi.
void add_phi_arguments(Inst exit, std::vector<Site>& sites) {
  if (!exit.has(Trait::Exit) || exit.target().phi_count() == 0) return;
  const std::vector<Inst> exits = exits_to(exit.target());
  for (std::uint32_t i = 0; i < exit.target().phi_count(); ++i) {
    const Value right = exit.passed(i);
    std::vector<Value> wrong;
    for (const Inst other : exits) wrong.push_back(other.passed(i));
    for (const Value passed : exit.args(1)) wrong.push_back(passed);
    const auto found = std::ranges::find_if(wrong, [&](Value value) {
      return value != right && value.type() == right.type() && !value.is(Op::Undef) && is_in_scope(value, exit);
    });
    if (found != wrong.end() && !right.is(Op::Undef))
      sites.push_back({exit, [exit, i, value = *found] { exit.set_arg(i + 1, value); }});
  }
}

}  // namespace

std::string plant_fault(Shader& shader, FaultKind kind, std::mt19937& random) {
  std::vector<Site> sites;
  walk(shader, [&](Inst inst) {
    switch (kind) {
      case FaultKind::Operation: return add_swaps(inst, operations, sites);
      case FaultKind::Comparison: return add_swaps(inst, comparisons, sites);
      case FaultKind::Constant: return add_constants(inst, sites);
      case FaultKind::PhiArgument: return add_phi_arguments(inst, sites);
    }
  });
  if (sites.empty()) return {};
  const Site& site = sites[random() % sites.size()];
  const std::string before = print_text(site.inst);
  site.plant();
  return before + " became " + print_text(site.inst);
}

}  // namespace nacre::test
