// Copy and composite propagation: takes parts from where they were made, and builds each vector in
// one instruction where that can be done.
//
//     %v = composite_construct %a, %b
//     %w = composite_insert %c, %v, 0      =>     %w = composite_construct %c, %b
//     %x = composite_extract %w, 1                use %b
#pragma once

#include "opt/rewriter.hpp"

namespace nacre::opt {

/// Whether propagate_composites() may have work for this operation.
inline bool moves_values(Op op) {
  switch (op) {
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::CompositeConstruct:
    case Op::VectorShuffle:
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic:
    case Op::CopyObject:
    case Op::CopyLogical:
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::Select:
    case Op::Image: return true;
    default: return false;
  }
}

Value propagate_composites(Inst inst, Rewriter& rewriter);

/// For an insert, construct or shuffle that gives a vector.
Value rebuild_vector(Inst inst);

/// Part `index` of a constant or undefined value, or no value if it is neither.
Value constant_part(Value whole, std::uint32_t index);

}  // namespace nacre::opt
