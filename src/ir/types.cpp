#include <algorithm>

#include "nacre/value.hpp"

namespace nacre {

Type Type::element(std::uint64_t index) const {
  if (is_struct()) return Type(index < arg_count() ? arg(static_cast<std::uint32_t>(index)) : view(0));
  // Every type whose parts are alike names their type first. Images do so too, but have no parts.
  const bool has_parts = has(Trait::Type) && arg_count() != 0 && arg(0).has(Trait::Type) &&
                         !is(Op::TypeImage, Op::TypeSampledImage, Op::TypeFunction);
  return Type(has_parts ? arg(0) : view(0));
}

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
    if (literal_or_zero(0) < 32) facts |= detail::HoldsNarrow;
  } else if (!is_physical && !is(Op::TypeBool, Op::TypeVector, Op::TypeMatrix, Op::TypeArray, Op::TypeStruct,
                                 Op::TypeVectorIdEXT, Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV)) {
    facts |= detail::HoldsHandle;
  }
  for (const Value note : notes()) {
    if (!note.is(Op::MemberDecorate)) continue;
    const auto kind = note.literal<Decoration>(1);
    if (kind == Decoration::Volatile || kind == Decoration::Coherent) facts |= detail::HoldsVolatile;
  }
  node().extra = facts | std::min<std::uint32_t>(depth + 1, detail::DepthMask);
}

}  // namespace nacre
