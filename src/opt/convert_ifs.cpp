// Turns an if whose arms are cheap and harmless into selects.
//
//     %x = if %c { %t = fneg %a; yield %t } else { yield %a }      =>      %t = fneg %a; %x = select %c, %t, %a
#include "nacre/builder.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/interface.hpp"
#include "nacre/optimize.hpp"
#include "opt/ifs.hpp"
#include "opt/speculation.hpp"

namespace nacre {
namespace opt {
namespace {

// About what the branch itself costs, so that the result is no slower on either path.
constexpr unsigned plain_budget = 4;
constexpr unsigned flatten_budget = 64;

// Division, transcendental functions and matrices cost more than a branch around them.
unsigned cost_of(Inst inst) {
  constexpr unsigned expensive = 8;
  if (inst.type().is_matrix() || inst.is(Op::FDiv, Op::FRem, Op::FMod, Op::MatrixTimesVector, Op::VectorTimesMatrix))
    return expensive;
  const bool is_cheap_function = inst.is(Op::FAbs, Op::SAbs, Op::FMin, Op::FMax, Op::UMin, Op::UMax, Op::SMin, Op::SMax,
                                         Op::FClamp, Op::Floor, Op::Fract, Op::Fma, Op::NMin, Op::NMax, Op::NClamp);
  return inst.has(Trait::Glsl) && !is_cheap_function ? expensive : 1;
}

bool can_select(Type type) {
  if (type.holds_handle() || type.is_pointer()) return false;
  if (type.is_scalar() || type.is_vector()) return allows_arithmetic(type);
  return type.shader().spirv_version() >= 0x10400 && type.length() != 0 && !type.holds_narrow();
}

// "if %c { true } else { false }" is %c whatever else the arms do.
void replace_copies_of_condition(Inst construct) {
  const Inst if_true = construct.first_region().last();
  const Inst if_false = construct.last_region().last();
  for (std::uint32_t i = 0; i < construct.phi_count(); ++i) {
    const Value a = if_true.passed(i);
    const Value b = if_false.passed(i);
    if (!a.type().is_bool() || !a.is(Op::Constant) || !b.is(Op::Constant) || a.bits() == b.bits()) continue;
    const Value condition = construct.arg(0);
    construct.phi(i).replace_with(a.bits() != 0 ? condition
                                                : Builder(Cursor::before(construct)).alu(Op::LogicalNot, {condition}));
  }
  construct.remove_dead_phis({if_true, if_false});
}

void convert(Inst construct, bool is_plain) {
  const Region then_arm = construct.first_region();
  const Region else_arm = construct.last_region();
  if (!is_plain || !yields(then_arm) || !yields(else_arm)) return;
  replace_copies_of_condition(construct);
  if (has_hint(construct, SelectionControl::DontFlatten) || construct.phi_count() == 0) return;

  unsigned budget = has_hint(construct, SelectionControl::Flatten) ? flatten_budget : plain_budget;
  if (!fits_budget(then_arm, then_arm.last(), budget) || !fits_budget(else_arm, else_arm.last(), budget)) return;
  if (construct.phi_count() > budget + 2) return;
  for (const Value phi : construct.phis())
    if (!can_select(phi.type())) return;

  for (const Region arm : construct.regions()) speculate_prefix(arm, arm.last(), construct);
  Builder builder = Builder::replacing(construct);
  for (std::uint32_t i = 0; i < construct.phi_count(); ++i) {
    const Value phi = construct.phi(i);
    const Value select = builder.select(construct.arg(0), then_arm.last().passed(i), else_arm.last().passed(i));
    select.set_marks(phi.marks());
    select.set_notes(phi.first_note());
    phi.replace_with(select);
  }
  construct.erase();
}

}  // namespace

bool fits_budget(Region region, Inst end, unsigned& budget) {
  for (Inst inst = region.first(); inst != end; inst = inst.next()) {
    if (is_debug_info(inst)) continue;
    if (!is_speculatable(inst) || cost_of(inst) > budget) return false;
    budget -= cost_of(inst);
  }
  return true;
}

// An assignment that is no longer under its condition would be untrue, so its DebugValue goes.
void speculate_prefix(Region region, Inst end, Inst construct) {
  while (region.first() != end)
    is_debug_info(region.first()) ? region.first().erase() : speculate(region.first(), Cursor::before(construct));
}

}  // namespace opt

bool convert_ifs(Shader& shader) {
  return track_progress(shader, [&] { opt::for_each_if(shader, opt::convert); });
}

}  // namespace nacre
