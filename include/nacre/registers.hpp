// Registers: typed cells of a function that have no address. They stand beside SSA values.
//
//     %r: f32 = register                      one cell for each invocation
//     %u: u32 = uniform_register              one cell for a whole subgroup
//     %a: vec4<f32> = register 8              an array of eight
//     %x: vec4<f32> = read_register %a, 2, %i      a[2 + i]; the index, or both, may be left out
//     write_register %a, %x, 2, %i
//     write_lanes %a, %x, 5, 2, %i            only lanes 0 and 2, which the mask 5 names
//
// A register is undefined each time control passes its declaration. A read is a snapshot. A uniform
// register means the same as any other, and promises more: docs/registers.md has the promise.
#pragma once

#include <cstdint>

#include "nacre/builder.hpp"
#include "nacre/debug_info.hpp"

namespace nacre {

/// A register's declaration. Its type is that of one element.
class Register : public Value {
 public:
  Register() = default;
  explicit Register(Value value) : Value(value) {}

  bool is_uniform() const { return is(Op::UniformRegister); }
  bool is_array() const { return arg_count() != 0; }
  /// The number of elements: 1 if it is no array.
  std::uint32_t length() const { return is_array() ? literal(0) : 1; }
};

inline bool is_register_write(Value inst) { return inst.is(Op::WriteRegister, Op::WriteLanes); }
inline bool is_register_access(Value inst) { return inst.is(Op::ReadRegister) || is_register_write(inst); }

/// An element of a register: `base`, plus `index` if there is one.
struct RegisterPlace {
  Register reg;
  std::uint32_t base = 0;
  Value index = {};
};

/// A read or a write of a register.
class RegisterAccess : public Value {
 public:
  explicit RegisterAccess(Inst inst) : Value(inst) {}

  Register reg() const { return Register(arg(0)); }
  std::uint32_t base() const { return literal(base_operand()); }
  /// The dynamic index, or no value.
  Value index() const { return arg_count() > base_operand() + 1 ? arg(base_operand() + 1) : view(0); }
  RegisterPlace place() const { return {reg(), base(), index()}; }

  /// What a write stores. It has the register's type, whatever the mask.
  Value value() const { return arg(1); }
  /// Whether a write changes lane `lane` of a vector.
  bool writes_lane(std::uint32_t lane) const { return !is(Op::WriteLanes) || (literal(2) >> lane & 1U) != 0; }

 private:
  std::uint32_t base_operand() const { return is(Op::ReadRegister) ? 1 : is(Op::WriteRegister) ? 2 : 3; }
};

/// The write that takes the result of `inst` with only reads between them, or no value. In full
/// register form that is the result's one use, so the register can be the instruction's destination.
inline Inst write_of(Inst inst) {
  Inst next = inst.next();
  while (next.is(Op::ReadRegister) || is_debug_info(next)) next = next.next();
  return is_register_write(next) && next.arg(1) == inst ? next : inst.shader().at(0);
}

/// Whether a register may hold this type, which is whether a variable of a function may. Images and
/// the like may not, nor logical pointers and 8- and 16-bit numbers without their capabilities.
bool fits_register(Type type);

/// A `length` of 0 makes a register that is no array.
Register declare_register(Builder& builder, Type type, std::uint32_t length = 0, bool is_uniform = false);
Value read_register(Builder& builder, const RegisterPlace& place);
Inst write_register(Builder& builder, const RegisterPlace& place, Value value);
/// Writes the lanes of a vector whose bits are set in `mask`.
Inst write_lanes(Builder& builder, const RegisterPlace& place, Value value, std::uint32_t mask);

}  // namespace nacre
