#include "nacre/rewrite.hpp"

#include <algorithm>

#include "nacre/debug_info.hpp"
#include "nacre/pointer.hpp"
#include "nacre/side_table.hpp"
#include "nacre/source.hpp"

namespace nacre {
namespace {

bool may_go_unused(Inst inst) {
  return inst.has(Trait::Pure) || inst.is(Op::Modify) || (inst.is(Op::Load) && !is_volatile(inst));
}

bool is_code(Value node) { return !node.is_global() && !node.is_removed() && !node.is(Op::Links); }

// Replacing forwards every use, so the new code that uses the old result gets a copy of its own.
void keep_for_new_users(Inst inst, Id first_new) {
  Inst copy;
  const Id end = inst.shader().id_bound();
  for (Id id = first_new; id != end; ++id) {
    const Value user = inst.shader().at(id);
    for (std::uint32_t i = 0; is_code(user) && i < user.arg_count(); ++i) {
      if (user.arg(i) != inst) continue;
      Builder builder = Builder::replacing(inst);
      if (!copy) copy = copy_instruction(builder, inst, inst.type(), operands_of(inst));
      user.set_arg(i, copy);
    }
  }
}

// Without its own mode an instruction gets the module's, which may allow more.
void hand_on_fast_math_mode(Inst inst, Inst made) {
  const Value mode = inst.decoration(Decoration::FPFastMathMode);
  if (mode && takes_modifiers(made.op()) && made.arg(0).type().scalar().is_float())
    made.decorate(Decoration::FPFastMathMode, {mode.literal(1)});
}

}  // namespace

void detail::finish_lowering(Inst inst, Value replacement, Id first_new, Leftovers& leftovers) {
  if (!replacement || replacement == inst || inst.is_removed()) return;
  for (Id id = first_new; id != inst.shader().id_bound(); ++id) {
    const Value made = inst.shader().at(id);
    if (!is_code(made)) continue;
    hand_on_fast_math_mode(inst, made);
    leftovers.suspect(made);
  }
  keep_for_new_users(inst, first_new);
  if (replacement.id() >= first_new && !replacement.is_global() && !replacement.name_note())
    replacement.set_name(inst.name());
  leftovers.suspect_operands(inst);
  inst.replace_with(replacement);
}

void Leftovers::sweep() {
  if (suspects_.empty()) return;
  const Shader& shader = suspects_.front().shader();
  SideTable<std::uint32_t> uses(shader);
  SideTable<bool> is_counted(shader);
  std::vector<Inst> debug_instructions;
  while (!suspects_.empty()) {
    const Inst inst = suspects_.back().current();
    suspects_.pop_back();
    if (inst.is_global() || !may_go_unused(inst)) continue;
    if (!std::exchange(is_counted[inst.function()], true)) {
      walk(inst.function().body(), [&](Inst user) {
        if (is_debug_info(user)) return debug_instructions.push_back(user);
        for_each_used_value(user, [&](Value used) { ++uses[used]; });
      });
    }
    if (uses[inst] != 0) continue;
    for (const Value arg : inst.args())
      if (--uses[arg] == 0) suspect(arg);
    inst.erase();
  }
  std::ranges::for_each(debug_instructions, forget_erased_operands);
}

Type PairTypes::of(Type first, Type second) {
  for (const Type pair : declared_)
    if (pair.arg(0) == first && pair.arg(1) == second) return pair;
  return declared_.emplace_back(first.shader().declare(Op::TypeStruct, {}, {first, second}));
}

Inst copy_instruction(Builder& builder, Inst inst, Type type, Values args) {
  const Inst copy = builder.emit(inst.op(), type, args);
  copy.set_marks(inst.marks());
  if (inst.is_decorated()) {
    copy.set_notes(inst.first_note());
    copy.set_name({});
  }
  return copy;
}

}  // namespace nacre
