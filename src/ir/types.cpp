#include <algorithm>

#include "nacre/value.hpp"

namespace nacre {

// Works out once what a walk over the parts would find, since shared parts make such walks exponential.
void Value::summarize_type() const {
  const Type self(*this);
  const bool is_physical =
      self.is_pointer() && arg_count() != 0 && self.storage_class() == StorageClass::PhysicalStorageBuffer;
  std::uint32_t facts = 0;
  std::uint32_t depth = 0;
  for (const Value part : args()) {
    if (is_physical || !part.has(Trait::Type)) continue;
    facts |= part.node().extra & ~detail::DepthMask;
    depth = std::max(depth, Type(part).depth());
  }

  if (is(Op::TypeInt, Op::TypeFloat)) {
    if (literal(0) < 32) facts |= detail::HoldsNarrow;
  } else if (!is_physical && !is(Op::TypeBool, Op::TypeVector, Op::TypeMatrix, Op::TypeArray, Op::TypeStruct,
                                 Op::TypeVectorIdEXT, Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV)) {
    facts |= detail::HoldsHandle;
  }
  for (Value note = is_decorated() ? first_note() : Value(); note; note = note.next()) {
    if (!note.is(Op::MemberDecorate)) continue;
    const auto kind = note.literal<Decoration>(1);
    if (kind == Decoration::Volatile || kind == Decoration::Coherent) facts |= detail::HoldsVolatile;
  }
  node().extra = facts | std::min<std::uint32_t>(depth + 1, detail::DepthMask);
}

}  // namespace nacre
