// Questions about pointers and the instructions that use them.
#pragma once

#include "nacre/value.hpp"

namespace nacre {

inline bool is_access_chain(Value value) { return value.is(Op::AccessChain, Op::InBoundsAccessChain); }

/// What a pointer's access chains and copies start from: a variable, or a parameter, phi or other
/// pointer whose target is not known.
inline Value pointer_root(Value pointer) {
  while (is_access_chain(pointer) || pointer.is(Op::CopyObject)) pointer = pointer.arg(0);
  return pointer;
}

/// Whether a Load, Store or CopyMemory has a memory operand that asks for more than alignment or
/// a cache hint: Volatile, or the memory model's availability and visibility.
inline bool has_ordering_operands(Inst access) {
  constexpr auto harmless =
      static_cast<std::uint32_t>(MemoryAccess::Aligned) | static_cast<std::uint32_t>(MemoryAccess::Nontemporal);
  const std::uint32_t first = access.is(Op::Load) ? 1 : 2;
  if (access.arg_count() == first) return false;
  const std::uint32_t mask = access.literal(first);
  const std::uint32_t second = first + (has_flag(mask, MemoryAccess::Aligned) ? 2 : 1);  // a copy's source
  return (mask & ~harmless) != 0 || (access.literal(second) & ~harmless) != 0;
}

}  // namespace nacre
