#include "nacre/registers.hpp"

#include "nacre/interface.hpp"
#include "nacre/pass.hpp"

namespace nacre {
namespace {

Inst with_place(Inst access, const RegisterPlace& place) {
  if (place.reg.is_array()) access.add_arg(access.shader().literal(place.base));
  if (place.index) access.add_arg(place.index);
  return access;
}

bool fits_logical_pointer(Type pointer) {
  const Shader& shader = pointer.shader();
  const StorageClass storage = pointer.storage_class();
  if (storage != StorageClass::StorageBuffer && storage != StorageClass::Workgroup) return false;
  return shader.has_capability(Capability::VariablePointers) ||
         (storage == StorageClass::StorageBuffer && shader.has_capability(Capability::VariablePointersStorageBuffer));
}

}  // namespace

bool fits_register(Type type) {
  if (!type) return false;
  if (type.holds_handle()) return type.is_pointer() && fits_logical_pointer(type);
  // With only the storage capabilities, no value is an aggregate of narrow numbers.
  return !type.holds_narrow() || !type.scalar().is_scalar() || allows_arithmetic(type);
}

Register declare_register(Builder& builder, Type type, std::uint32_t length, bool is_uniform) {
  const Inst reg = builder.emit(is_uniform ? Op::UniformRegister : Op::Register, type, {});
  if (length != 0) reg.add_arg(builder.shader().literal(length));
  return Register(reg);
}

Value read_register(Builder& builder, const RegisterPlace& place) {
  return with_place(builder.emit(Op::ReadRegister, place.reg.type(), {place.reg}), place);
}

Inst write_register(Builder& builder, const RegisterPlace& place, Value value) {
  return with_place(builder.emit(Op::WriteRegister, {}, {place.reg, value}), place);
}

Inst write_lanes(Builder& builder, const RegisterPlace& place, Value value, std::uint32_t mask) {
  return with_place(builder.emit(Op::WriteLanes, {}, {place.reg, value, builder.shader().literal(mask)}), place);
}

void detail::demote_uniform_registers(Shader& shader, std::uint32_t since) {
  for (const Function function : shader.functions()) {
    if (function.structure_version() <= since) continue;
    walk(function.body(), [](Inst inst) {
      if (!inst.is(Op::UniformRegister)) return;
      const Value length = inst.arg_count() != 0 ? inst.arg(0) : Value();
      inst.rewrite(Op::Register, {&length, inst.arg_count()});
    });
  }
}

}  // namespace nacre
