// Questions about pointers and the instructions that use them.
#pragma once

#include "nacre/value.hpp"

namespace nacre {

inline bool is_access_chain(Value value) { return value.is(Op::AccessChain, Op::InBoundsAccessChain); }

/// Whether it makes a pointer into what its first operand points to.
inline bool derives_pointer(Value value) { return is_access_chain(value) || value.is(Op::CopyObject); }

/// What a pointer's access chains and copies start from: a variable, or a parameter, phi or other
/// pointer whose target is not known.
inline Value pointer_root(Value pointer) {
  while (derives_pointer(pointer)) pointer = pointer.arg(0);
  return pointer;
}

/// Whether a Load, Store or CopyMemory has a memory operand that asks for more than alignment or
/// a cache hint: Volatile, or the memory model's availability and visibility.
inline bool has_ordering_operands(Inst access) {
  constexpr auto harmless = bit_of(MemoryAccess::Aligned) | bit_of(MemoryAccess::Nontemporal);
  const std::uint32_t first = access.is(Op::Load) ? 1 : 2;
  if (access.arg_count() == first) return false;
  const std::uint32_t mask = access.literal(first);
  const std::uint32_t second = first + (has_flag(mask, MemoryAccess::Aligned) ? 2 : 1);  // a copy's source
  return (mask & ~harmless) != 0 || (access.literal(second) & ~harmless) != 0;
}

/// Whether a note makes its target, or a member, Volatile or Coherent.
inline bool gives_volatility(Value note) {
  if (!note.is(Op::Decorate, Op::MemberDecorate)) return false;
  const auto kind = note.literal<Decoration>(note.is(Op::Decorate) ? 0 : 1);
  return kind == Decoration::Volatile || kind == Decoration::Coherent;
}

/// Whether a pointer leads to Volatile or Coherent memory, whose accesses all stay as they are.
bool is_volatile_pointer(Value pointer);

/// The same for one step of a pointer's derivation, without those before it.
bool is_volatile_step(Value pointer);

/// Whether a Load or Store must stay as it is: it is, or may be, volatile or coherent.
inline bool is_volatile(Inst access) { return has_ordering_operands(access) || is_volatile_pointer(access.arg(0)); }

}  // namespace nacre
