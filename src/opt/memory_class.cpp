#include "opt/memory_class.hpp"

#include "nacre/memory.hpp"

namespace nacre::opt {
namespace {

Type without_arrays(Type type) {
  while (type.is_array()) type = type.element();
  return type;
}

// Demotion changes the first, and a trace may move the invocation to another lane or shorten the ray.
bool can_change(Value input) {
  const Value built_in = input.decoration(Decoration::BuiltIn);
  if (!built_in) return false;
  const Shader& shader = input.shader();
  return built_in.literal<BuiltIn>(1) == BuiltIn::HelperInvocation ||
         shader.has_capability(Capability::RayTracingKHR) || shader.has_capability(Capability::RayTracingNV);
}

bool has_same_decoration(Value a, Value b, Decoration kind) {
  return a.decoration(kind).literal_or_zero(1) == b.decoration(kind).literal_or_zero(1);
}

bool is_writable_buffer(Value variable) {
  const StorageClass storage = variable.type().storage_class();
  return storage == StorageClass::StorageBuffer ||
         (storage == StorageClass::Uniform &&
          without_arrays(variable.type().pointee()).decoration(Decoration::BufferBlock));
}

// A uniform block is read-only unless a storage buffer is declared at its binding.
bool shares_binding_with_buffer(Value variable) {
  constexpr unsigned longest_search = 4096;
  unsigned searched = 0;
  for (const Inst other : variable.shader().globals()) {
    if (++searched > longest_search) return true;
    if (other.is(Op::Variable) && is_writable_buffer(other) &&
        has_same_decoration(variable, other, Decoration::Binding) &&
        has_same_decoration(variable, other, Decoration::DescriptorSet))
      return true;
  }
  return false;
}

}  // namespace

MemoryClass classify_memory(Value root) {
  const bool is_variable = root.is(Op::Variable);
  switch (root.type().storage_class()) {
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant:
    case StorageClass::ShaderRecordBufferKHR: return MemoryClass::ReadOnly;
    case StorageClass::Input:
      return !is_variable ? MemoryClass::Unknown : can_change(root) ? MemoryClass::Owned : MemoryClass::ReadOnly;
    case StorageClass::Uniform: {
      const bool may_change = !is_variable || is_writable_buffer(root) || root.decoration(Decoration::Aliased);
      return may_change || shares_binding_with_buffer(root) ? MemoryClass::Shared : MemoryClass::ReadOnly;
    }
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer: return MemoryClass::Shared;
    case StorageClass::Workgroup:  // blocks in workgroup memory all start at the same address
      return is_variable && !without_arrays(root.type().pointee()).decoration(Decoration::Block) ? MemoryClass::Owned
                                                                                                 : MemoryClass::Unknown;
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Output:
      return is_variable && !root.decoration(Decoration::Aliased) ? MemoryClass::Owned : MemoryClass::Unknown;
    default: return MemoryClass::Unknown;
  }
}

bool is_volatile_step(Value pointer) {
  if (pointer.type().pointee().holds_volatile()) return true;
  if (pointer.is_decorated() && (pointer.decoration(Decoration::Volatile) || pointer.decoration(Decoration::Coherent)))
    return true;
  if (is_access_chain(pointer) || pointer.is(Op::Variable, Op::CopyObject)) return false;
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
    if (!is_access_chain(pointer) && !pointer.is(Op::CopyObject)) return false;
  return true;
}

}  // namespace nacre::opt
