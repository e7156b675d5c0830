// The shapes that each pure operation on numbers takes. The type rules and the evaluator both ask here.
#pragma once

#include <array>
#include <cstdint>

#include "nacre/shader.hpp"

namespace nacre {

enum class Scalar : std::uint8_t { None, Bool, Int, Float };

/// A scalar, vector or matrix type. The pair that IAddCarry or FrexpStruct gives has two columns.
struct Shape {
  Scalar scalar = Scalar::None;
  std::uint8_t width = 0;
  std::uint16_t rows = 0;
  std::uint16_t columns = 0;
  /// False for a float with an encoding of its own, or an unusual width.
  bool is_ieee_or_integer = true;

  /// Scalar::None for any other type, such as a cooperative matrix.
  [[gnu::always_inline]] static Shape of(Type type) {
    const Type scalar = type.scalar();
    if (!scalar.is_scalar()) return {};
    const std::uint32_t width = scalar.width();
    return {.scalar = scalar.is_float() ? Scalar::Float
                      : scalar.is_int() ? Scalar::Int
                                        : Scalar::Bool,
            .width = static_cast<std::uint8_t>(width),
            .rows = static_cast<std::uint16_t>((type.is_matrix() ? type.element() : type).lanes()),
            .columns = static_cast<std::uint16_t>(type.is_matrix() ? type.length() : 1),
            .is_ieee_or_integer =
                !scalar.is_float() || (scalar.arg_count() == 1 && (width == 16 || width == 32 || width == 64))};
  }
  std::uint32_t lanes() const { return std::uint32_t{rows} * columns; }
  bool operator==(const Shape&) const = default;
};

struct Signature {
  static constexpr std::uint32_t max_args = 4;

  Op op;
  std::uint8_t arg_count;
  /// The width of a pair's second member.
  std::uint8_t second_width;
  Shape result;
  std::array<Shape, max_args> args;

  /// Fills in the fields. Returns whether the operation is one on numbers, and the types suit it.
  bool assign(Op operation, Type type, Values operands);
  /// Whether each lane of the result depends only on that lane of each operand, or on a scalar operand.
  bool is_lanewise() const { return has_trait(op, Trait::Componentwise) || op == Op::MatrixTimesScalar; }
};

}  // namespace nacre
