#include "nacre/memory.hpp"

namespace nacre {

bool is_volatile_step(Value pointer) {
  if (pointer.type().pointee().holds_volatile()) return true;
  for (Value note = pointer.is_decorated() ? pointer.first_note() : Value(); note; note = note.next())
    if (gives_volatility(note)) return true;
  if (derives_pointer(pointer) || pointer.is(Op::Variable)) return false;
  // Where the declaration is out of sight, only the pointer's own type is left to go by. That is
  // all a physical pointer ever has, and a function's own memory is never shared.
  const StorageClass storage = pointer.type().storage_class();
  if (storage == StorageClass::PhysicalStorageBuffer)
    return pointer.is(Op::PtrAccessChain, Op::Phi, Op::Select) && !pointer.type().pointee().is_struct();
  return storage != StorageClass::Function && storage != StorageClass::Private &&
         storage != StorageClass::UniformConstant;
}

bool is_volatile_pointer(Value pointer) {
  for (; !is_volatile_step(pointer); pointer = pointer.arg(0))
    if (!derives_pointer(pointer)) return false;
  return true;
}

}  // namespace nacre
