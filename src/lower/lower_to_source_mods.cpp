// Folds negate, abs and swizzles into the operands that use them, and a clamp to [0, 1] into the
// instruction whose result it is, for hardware that does these for free.
//
//     %s = vector_shuffle %a, %a, 1, 0;  %m = fabs %s;  %n = fnegate %m
//     %t = fadd %n, %b;  %c = fclamp %t, 0.0, 1.0           =>    %c = fadd.sat -|%a.yx|, %b
#include "nacre/constants.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"
#include "nacre/source.hpp"

namespace nacre {
namespace {

// Which modifiers an operand may have. Each includes those before it.
enum class Reach : std::uint8_t { Swizzle, Negate, Abs };

class ModifierFolder {
 public:
  ModifierFolder(Shader& shader, const ModifierOptions& options) : shader_(shader), options_(options) {}

  void run() {
    walk(shader_, [&](Inst inst) {
      if (takes_modifiers(inst.op())) fold_operands(inst);
      if (inst.is(Op::FNegate, Op::FAbs, Op::Modify, Op::VectorShuffle, Op::CompositeExtract, Op::CompositeConstruct))
        for (const Reach reach : {Reach::Swizzle, Reach::Negate, Reach::Abs}) remember_source(inst, reach);
      if (options_.saturate && inst.is(Op::FClamp, Op::NClamp)) clamps_.push_back(inst);
    });
    leftovers_.sweep();
    fold_clamps();
  }

 private:
  SparseTable<Source>& sources(Reach reach) { return sources_[static_cast<std::size_t>(reach)]; }

  bool has_modifiers(Type type) const { return options_.on_64_bits || type.width() != 64; }

  // Operands come before their users, so each value's source is one step from a known one.
  void remember_source(Inst inst, Reach reach) {
    const Source step = Source::defining(inst);
    // The back end will read a register when it runs the user, by when it may hold another value.
    if (step.base == inst || step.base.is_global() || step.base.is(Op::ReadRegister) || !has_modifiers(inst.type()))
      return;
    if ((step.is_swizzled() && !options_.swizzle) || (step.negate && reach < Reach::Negate) ||
        (step.abs && reach < Reach::Abs))
      return;
    const Source inner = sources(reach).get(step.base);
    if (inner.base || !step.base.is(Op::Modify)) sources(reach)[inst] = inner.base ? step.through(inner) : step;
  }

  void fold_operands(Inst user) {
    // A select moves bits, and has no arithmetic to take a sign.
    const Reach reach = user.is(Op::Select)                                       ? Reach::Swizzle
                        : user.arg_count() > 2 && !options_.abs_on_three_operands ? Reach::Negate
                                                                                  : Reach::Abs;
    for (std::uint32_t i = 0; i < user.arg_count(); ++i) {
      const Value operand = user.arg(i);
      const Source source = sources(reach).get(operand);
      if (!source.base || source == Source::of(operand)) continue;
      leftovers_.suspect(operand);
      user.set_arg(i, source.is_plain() ? source.base : place_modify(source, user));
      if (!source.is_plain())
        for (const Reach each : {Reach::Swizzle, Reach::Negate, Reach::Abs}) remember_source(user.arg(i), each);
    }
  }

  static Inst place_modify(const Source& source, Inst user) {
    const Inst modify = source.make_modify();
    modify.set_location(user.location());
    modify.move_to(Cursor::before(user));
    return modify;
  }

  bool can_saturate(Inst clamp) const {
    if (clamp.is_removed() || !is_float_constant(clamp.arg(1), 0) || !is_float_constant(clamp.arg(2), 1)) return false;
    return takes_modifiers(clamp.arg(0).op()) && !clamp.arg(0).is(Op::Select) && has_modifiers(clamp.type());
  }

  void fold_clamps() {
    std::erase_if(clamps_, [&](Inst clamp) { return !can_saturate(clamp); });
    if (clamps_.empty()) return;
    SideTable<std::uint32_t> other_uses(shader_);
    walk(shader_, [&](Inst inst) {
      if (!is_debug_info(inst)) for_each_used_value(inst, [&](Value used) { ++other_uses[used]; });
    });
    for (const Inst clamp : clamps_) --other_uses[clamp.arg(0)];
    for (const Inst clamp : clamps_) {
      const Inst producer = clamp.arg(0);
      if (other_uses[producer] != 0 || producer.is(Op::Saturate)) continue;
      if (!is_saturated(producer)) {
        Builder b(Cursor::after(producer));
        b.location = producer.location();
        b.alu(Op::Saturate, {producer}).set_name(clamp.name());
        producer.set_name({});
      }
      clamp.replace_with(producer.next());
    }
  }

  Shader& shader_;
  ModifierOptions options_;
  std::array<SparseTable<Source>, 3> sources_;
  std::vector<Inst> clamps_;
  Leftovers leftovers_;
};

}  // namespace

bool lower_to_source_mods(Shader& shader, const ModifierOptions& options) {
  return track_progress(shader, [&] { ModifierFolder(shader, options).run(); });
}

}  // namespace nacre
