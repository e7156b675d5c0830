// Where the parts of a type lie: among the lanes of a value, and among the bytes of shared memory.
#pragma once

#include <vector>

#include "eval/interpreter/world.hpp"

namespace nacre::eval {

/// A struct member's MatrixStride and RowMajor, which hold for the matrices and columns within it.
struct MatrixLayout {
  std::uint32_t stride : 31 = 0;
  std::uint32_t is_row_major : 1 = 0;
};

struct Layout {
  struct Member {
    const Layout* layout;
    std::uint32_t first_lane;
    std::uint64_t offset;
    MatrixLayout matrix;
  };

  /// A type with more lanes has this many, and no value of it can be made.
  static constexpr std::uint32_t too_many_lanes = 1U << 24U;

  Type type;
  std::uint32_t lanes = 0;
  /// Where the module gives no offsets or strides, parts are packed.
  std::uint64_t bytes = 0;
  /// For a type with no parts.
  Leaf leaf = {};
  /// For a type whose parts are alike. A run-time array has the length 0.
  const Layout* element = nullptr;
  std::uint64_t length = 0;
  std::uint64_t stride = 0;
  std::vector<Member> members;

  bool is_leaf() const { return lanes == 1 && element == nullptr && members.empty(); }

  std::uint64_t stride_under(MatrixLayout matrix) const {
    if (matrix.stride == 0) return stride;
    if (type.is_matrix()) return matrix.is_row_major != 0 ? element->element->bytes : matrix.stride;
    return type.is_vector() && matrix.is_row_major != 0 ? matrix.stride : stride;
  }

  /// Calls `visit` with each lane's type and offset in bytes, in the order of the lanes.
  template <class Visit>
  void for_each_leaf(Visit&& visit, std::uint64_t offset = 0, MatrixLayout matrix = {}) const {
    if (lanes == 0) return;
    if (is_leaf()) return visit(leaf, offset);
    for (const Member& member : members) member.layout->for_each_leaf(visit, offset + member.offset, member.matrix);
    const std::uint64_t step = stride_under(matrix);
    for (std::uint64_t i = 0; i < length; ++i) element->for_each_leaf(visit, offset + i * step, matrix);
  }
};

/// A pointer takes two lanes. Only the first is stored in a buffer.
struct Pointer {
  /// The object that physical pointers point into.
  static constexpr std::uint32_t physical = 0;

  /// In lanes for an invocation's own variable, and otherwise in bytes.
  std::uint64_t offset;
  std::uint32_t object : 31;
  /// An index on the way here was out of range. Only an access makes that a fault.
  std::uint32_t is_stray : 1;
  MatrixLayout matrix;

  static Pointer read(const Lane* lanes) { return std::bit_cast<Pointer>(std::array{lanes[0], lanes[1]}); }
  void write(Lane* lanes) const {
    const auto both = std::bit_cast<std::array<Lane, 2>>(*this);
    lanes[0] = both[0];
    lanes[1] = both[1];
  }
};

}  // namespace nacre::eval
