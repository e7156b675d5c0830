// Turns Private variables into locals, for the passes that know when that is right.
#include <algorithm>

#include "nacre/debug_info.hpp"
#include "nacre/interface.hpp"
#include "nacre/pointer.hpp"
#include "nacre/side_table.hpp"

namespace nacre {
namespace {

// The operations on a ray query take it from any storage class.
bool keeps_its_address(const VariableUses& uses) {
  return !uses.escapes() || std::ranges::all_of(uses.accesses, [](const VariableUses::Access& access) {
    return access.operand == 0 && name_of(access.user.op()).starts_with("ray_query_");
  });
}

void move_into_functions(const VariableUses& uses, SparseTable<Id>& locals) {
  const Value global = uses.variable;
  const Shader& shader = global.shader();
  for (const Function function : uses.functions()) {
    const Value previous = shader.at(locals[function]);
    Builder builder(previous ? Cursor::after(previous) : Cursor::at_start(function.body()));
    const Value local = builder.variable(global.type().pointee(), global.arg_count() > 1 ? global.arg(1) : Value());
    local.set_marks(global.marks());
    local.set_notes(global.first_note());
    locals[function] = local.id();
  }
  const auto redirect = [&](Inst user, std::uint32_t operand) {
    if (user.arg(operand) == global) user.set_arg(operand, shader.at(locals[user.function()]));
  };
  for (const Inst pointer : uses.pointers) redirect(pointer, 0);
  for (const VariableUses::Access& access : uses.accesses) redirect(access.user, access.operand);
  for (const VariableUses::Access& description : uses.descriptions)
    if (description.pointer() == global && !description.user.is_removed()) description.user.erase();
  uses.retype_pointers();
}

}  // namespace

std::vector<VariableUses> find_movable_variables(const Shader& shader) {
  std::vector<VariableUses> movable = find_uses(global_variables(shader, StorageClass::Private));
  if (movable.empty()) return movable;
  SparseTable<bool> is_named;  // by an initialiser, or another declaration
  for (const Section section : {Section::Globals, Section::Trailer}) {
    for (const Inst global : shader.section(section)) {
      if (global.has(Trait::Type) || is_debug_info(global)) continue;
      for (const Value arg : global.args())
        if (arg.is(Op::Variable)) is_named[arg] = true;
    }
  }
  std::erase_if(movable, [&](const VariableUses& uses) {
    return is_named.get(uses.variable) || uses.variable.decoration(Decoration::LinkageAttributes) ||
           !keeps_its_address(uses);
  });
  return movable;
}

void move_into_functions(const std::vector<VariableUses>& variables) {
  SparseTable<Id> newest_locals;
  for (const VariableUses& uses : variables) {
    move_into_functions(uses, newest_locals);
    uses.variable.erase();
  }
  if (!variables.empty()) forget_erased_globals(variables[0].variable.shader());
}

}  // namespace nacre
