#include "opt/memory_class.hpp"

#include <algorithm>
#include <vector>

#include "nacre/analysis.hpp"
#include "nacre/memory.hpp"

namespace nacre::opt {
namespace {

// Demotion changes the first, and a trace may move the invocation to another lane or shorten the ray.
bool can_change(Value input) {
  const Value built_in = input.decoration(Decoration::BuiltIn);
  if (!built_in) return false;
  const Shader& shader = input.shader();
  return built_in.literal<BuiltIn>(1) == BuiltIn::HelperInvocation ||
         shader.has_capability(Capability::RayTracingKHR) || shader.has_capability(Capability::RayTracingNV);
}

bool is_writable_buffer(Value variable) {
  const StorageClass storage = variable.type().storage_class();
  return storage == StorageClass::StorageBuffer ||
         (storage == StorageClass::Uniform &&
          variable.type().pointee().without_arrays().decoration(Decoration::BufferBlock));
}

std::pair<std::uint32_t, std::uint32_t> binding_of(Value variable) {
  return {variable.decoration(Decoration::DescriptorSet).literal(1),
          variable.decoration(Decoration::Binding).literal(1)};
}

struct WritableBindings {
  static constexpr std::string_view name = "writable bindings";
  static constexpr Depends depends = Depends::Code;

  explicit WritableBindings(const Shader& shader) {
    for (Inst global = shader.globals().first(); global; global = global.next())
      if (global.is(Op::Variable) && is_writable_buffer(global)) sorted.push_back(binding_of(global));
    std::ranges::sort(sorted);
  }
  bool operator==(const WritableBindings&) const = default;

  std::vector<std::pair<std::uint32_t, std::uint32_t>> sorted;
};

// A uniform block is read-only unless a storage buffer is declared at its binding.
bool shares_binding_with_buffer(Value variable) {
  const auto& writable = module_analysis<WritableBindings>(variable.shader()).sorted;
  return !writable.empty() && std::ranges::binary_search(writable, binding_of(variable));
}

// SPIR-V promises that two declarations do not overlap, unless they are Aliased or share a binding.
bool are_separate_buffers(Value a, Value b) {
  const auto is_plain = [](Value root) {
    return root.is(Op::Variable) && root.decoration(Decoration::Binding) && !root.decoration(Decoration::Aliased);
  };
  return is_plain(a) && is_plain(b) && binding_of(a) != binding_of(b);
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
      return is_variable && !root.type().pointee().without_arrays().decoration(Decoration::Block)
                 ? MemoryClass::Owned
                 : MemoryClass::Unknown;
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Output:
      return is_variable && !root.decoration(Decoration::Aliased) ? MemoryClass::Owned : MemoryClass::Unknown;
    default: return MemoryClass::Unknown;
  }
}

bool may_alias(Value a, Value b) {
  const Value root_a = is_access_chain(a) ? a.arg(0) : a;
  const Value root_b = is_access_chain(b) ? b.arg(0) : b;
  if (root_a != root_b) return !are_separate_buffers(root_a, root_b);
  if (a == root_a || b == root_b) return true;
  // Two elements of an array of descriptors may be one buffer, seen at any two offsets.
  const StorageClass storage = root_a.type().storage_class();
  const bool is_buffer = storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform;
  if (is_buffer && root_a.type().pointee().is_array() && a.arg_count() > 1 && b.arg_count() > 1 && a.arg(1) != b.arg(1))
    return true;
  for (std::uint32_t i = 1; i < a.arg_count() && i < b.arg_count(); ++i)
    if (a.arg(i).is(Op::Constant) && b.arg(i).is(Op::Constant) && a.arg(i).bits() != b.arg(i).bits()) return false;
  return true;
}

}  // namespace nacre::opt
