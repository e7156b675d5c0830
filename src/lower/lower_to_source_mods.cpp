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
      if (options_.saturate && inst.is(Op::FClamp, Op::NClamp)) clamps_.push_back(inst);
    });
    leftovers_.sweep();
    fold_clamps();
  }

 private:
  bool has_modifiers(Type type) const { return options_.on_64_bits || type.width() != 64; }

  // What `value` does to its operand, if a modifier can do the same. Otherwise it has no base.
  Source step_of(Value value, Reach reach) const {
    if (!value.is(Op::FNegate, Op::FAbs, Op::Modify, Op::VectorShuffle, Op::CompositeExtract, Op::CompositeConstruct))
      return {};
    const Source step = Source::defining(value);
    // The back end will read a register when it runs the user, by when it may hold another value.
    if (step.base == value || step.base.is_global() || step.base.is(Op::ReadRegister) || !has_modifiers(value.type()))
      return {};
    const bool is_allowed = (options_.swizzle || !step.is_swizzled()) && reach >= (step.abs      ? Reach::Abs
                                                                                   : step.negate ? Reach::Negate
                                                                                                 : Reach::Swizzle);
    return is_allowed ? step : Source();
  }

  // Goes as far back as modifiers reach. Each step's answer is kept, so that no chain is followed twice.
  Source source_of(Value operand, Reach reach) {
    SparseTable<Source>& known = sources_[static_cast<std::size_t>(reach)];
    Value value = operand;
    for (Source step = step_of(value, reach); step.base && !known.contains(value); step = step_of(value, reach))
      unknown_.push_back(std::exchange(value, step.base));
    Source source = known.get(value);
    for (; !unknown_.empty(); unknown_.pop_back()) {
      const Source step = Source::defining(unknown_.back());
      // A Modify belongs to its one user, so it cannot be another's base.
      source = source.base ? step.through(source) : step.base.is(Op::Modify) ? Source() : step;
      known[unknown_.back()] = source;
    }
    return source;
  }

  void fold_operands(Inst user) {
    // A select moves bits, and has no arithmetic to take a sign.
    const Reach reach = user.is(Op::Select)                                       ? Reach::Swizzle
                        : user.arg_count() > 2 && !options_.abs_on_three_operands ? Reach::Negate
                                                                                  : Reach::Abs;
    for (std::uint32_t i = 0; i < user.arg_count(); ++i) {
      const Value operand = user.arg(i);
      const Source source = source_of(operand, reach);
      if (!source.base || source == Source::of(operand)) continue;
      leftovers_.suspect(operand);
      user.set_arg(i, source.is_plain() ? source.base : place_modify(source, user));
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
        b.location() = producer.location();
        b.alu(Op::Saturate, {producer}).set_name(clamp.name());
        producer.set_name({});
      }
      clamp.replace_with(producer.next());
    }
  }

  Shader& shader_;
  ModifierOptions options_;
  std::array<SparseTable<Source>, 3> sources_;
  std::vector<Value> unknown_;
  std::vector<Inst> clamps_;
  Leftovers leftovers_;
};

}  // namespace

bool lower_to_source_mods(Shader& shader, const ModifierOptions& options) {
  return track_progress(shader, [&] { ModifierFolder(shader, options).run(); });
}

}  // namespace nacre
