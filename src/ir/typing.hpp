// The type rules that passes rely on. The SPIR-V reader and the validator both apply them, so no
// pass meets an instruction that breaks them.
#pragma once

#include "nacre/debug_info.hpp"

namespace nacre {

inline const char* unless(bool holds, const char* fault) { return holds ? nullptr : fault; }

/// What is wrong with the types of an instruction whose operands fit the grammar, or null.
const char* find_type_fault(Inst inst);
/// The same for a type, a constant or a module's variable.
const char* find_declaration_fault(Inst declaration);
/// The same for a DebugScope or DebugLine, which is to be part of a location.
const char* find_location_fault(Inst marker);
/// The same for an id among a decoration's parameters. Passes that erase values do not look there.
const char* find_parameter_fault(Value parameter);

inline constexpr const char* nesting_fault = "constructs nest more than 1023 deep";
static_assert(limits::nesting == 1023);

/// Passes erase these freely, so nothing may use their results.
inline bool is_local_debug_info(Value value) { return !value.is_global() && is_debug_info(value); }
inline constexpr const char* debug_result_fault = "it uses the result of a debug instruction, which has no value";

/// No decoration means anything on these types, and one would make a second type of the same numbers.
inline bool is_plain_type(Op op) {
  return op == Op::TypeVoid || op == Op::TypeBool || op == Op::TypeInt || op == Op::TypeFloat || op == Op::TypeVector ||
         op == Op::TypeMatrix;
}

/// The constants, scalars aside, that are interned. They nest no deeper than their types.
inline bool is_plain_constant(Op op) {
  return op == Op::ConstantComposite || op == Op::ConstantNull || op == Op::Undef ||
         op == Op::ConstantCompositeReplicateEXT;
}

/// Whether a global may name globals that follow it.
inline bool may_look_ahead(Inst inst) {
  return inst.is(Op::ExtInstWithForwardRefsKHR) ||
         (inst.is(Op::ExtInst) && inst.arg_count() > 1 && is_debug_info(inst));
}

/// Whether an operand of `op` may be a function.
inline bool may_name_function(Op op) {
  return has_trait(op, Trait::Header) || (has_trait(op, Trait::Effect) && has_trait(op, Trait::Convergent));
}

}  // namespace nacre
