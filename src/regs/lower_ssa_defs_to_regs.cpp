// Gives a register to each value that is used outside its own run of straight-line code. After that
// a run can be moved or copied whole, with no operand to mend. A branch's condition counts as outside.
//
//     %x = iadd %a, %b                %x = iadd %a, %b
//     if %c { store %p, %x }     =>   write_register %r, %x
//                                     if ... { %y = read_register %r; store %p, %y }
#include "ir/register_file.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/pass.hpp"
#include "nacre/register_passes.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

class DefLowering {
 public:
  explicit DefLowering(Region region) : file_(region.function()) { visit(region); }

 private:
  struct Def {
    std::uint32_t run;  // 0 for what the region does not define
    Id reg;
  };

  void visit(Region region) {
    begin_run(region);
    for (const Inst inst : region) {
      if (!is_debug_info(inst)) read_operands(inst, inst);
      if (!inst.has(Trait::Construct)) {
        if (inst.has(Trait::Result)) defs_[inst].run = run_;
        continue;
      }
      for (const Region inner : inst.regions())
        for (const Value phi : inner.phis()) read_operands(phi, inst);
      for (const Region inner : inst.regions()) visit(inner);
      begin_run(inst);
    }
  }

  void begin_run(Value target) {
    ++run_;
    for (const Value phi : target.phis()) defs_[phi].run = run_;
  }

  [[gnu::noinline]] void read_operands(Value user, Inst place) {
    for (std::uint32_t i = 0; i < user.arg_count(); ++i) {
      const Value arg = user.arg(i);
      const std::uint32_t run = defs_.get(arg).run;
      const bool is_local = run == run_ && (!user.has(Trait::Construct) || arg.is(Op::ReadRegister));
      if (run == 0 || is_local || !can_have_register(arg)) continue;
      user.set_arg(i, read_for(arg, register_of(arg), Cursor::before(place), place.location()));
    }
  }

  Register register_of(Value value) {
    if (const Id known = defs_.get(value).reg) return Register(value.shader().at(known));
    const Register reg = file_.declare_for(value);
    const bool is_parameter = value.owner() == reg.parent() && value.is(Op::Phi);
    const Cursor place = is_parameter        ? Cursor::after(reg)
                         : value.is(Op::Phi) ? arrival_of(value.owner())
                                             : Cursor::after(value);
    write_at(place, reg, value, value.location());
    defs_[value].reg = reg.id();
    return reg;
  }

  RegisterFile file_;
  SparseTable<Def> defs_;
  std::uint32_t run_ = 0;
};

}  // namespace

bool lower_ssa_defs_to_regs(Region region) {
  return track_progress(region.shader(), [&] { const DefLowering lowering(region); });
}

bool lower_ssa_defs_to_regs(Shader& shader) {
  return track_progress(shader, [&] {
    for (const Function function : shader.functions()) const DefLowering lowering(function.body());
  });
}

}  // namespace nacre
