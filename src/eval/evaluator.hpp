// What each pure operation on numbers computes. Folding, the interpreter and the rule checker all
// get their answers here.
//
// A value is a flat array of lanes: a matrix column by column, a struct member by member. A lane
// holds a scalar's bits, zero-extended.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "eval/float_format.hpp"
#include "nacre/shader.hpp"

namespace nacre::eval {

using Lane = std::uint64_t;

inline constexpr std::uint32_t max_args = 4;
/// The most lanes in an operand or a result.
inline constexpr std::uint32_t max_lanes = 32;

/// The denormal and rounding execution modes. Each mask is the sum of the widths that it covers.
struct FloatControls {
  std::uint8_t flushed_widths = 0;
  std::uint8_t truncated_widths = 0;

  /// The modes of one entry point or, without one, those that any entry point has.
  static FloatControls of(const Shader& shader, Value entry_function = {});
  FloatFormat format(std::uint32_t width) const {
    return {static_cast<std::uint8_t>(width), (flushed_widths & width) != 0,
            (truncated_widths & width) != 0 ? FPRoundingMode::RTZ : FPRoundingMode::RTE};
  }
};

enum class Scalar : std::uint8_t { None, Bool, Int, Float };

/// A scalar, vector or matrix type. The pair that IAddCarry or FrexpStruct gives has two columns.
struct Shape {
  Scalar scalar = Scalar::None;
  std::uint8_t width = 0;
  std::uint8_t rows = 0;
  std::uint8_t columns = 0;

  /// Scalar::None for any other type, such as a cooperative matrix or a float that is not IEEE's.
  static Shape of(Type type);
  std::uint32_t lanes() const { return std::uint32_t{rows} * columns; }
  bool operator==(const Shape&) const = default;
};

/// An operation whose operands are known to suit it.
struct Operation {
  enum class Form : std::uint8_t { IntegerLanes, FloatLanes, Whole };

  Op op;
  Form form;
  Mark marks;
  std::uint8_t arg_count;
  /// The width of a pair's second member.
  std::uint8_t second_width;
  Shape result;
  std::array<Shape, max_args> args;
  /// Of the first operand and of the result, where they are floats.
  FloatFormat input;
  FloatFormat output;

  /// Whether each lane of the result depends only on that lane of each operand, or on a scalar operand.
  bool is_lanewise() const { return form != Form::Whole; }
};

/// No value for an operation that the evaluator lacks, or whose types do not suit it.
std::optional<Operation> decode(Op op, Type result, Values args, FloatControls controls = {});
/// This also follows the instruction's FPRoundingMode and its promises not to wrap.
std::optional<Operation> decode(Inst inst, FloatControls controls = {});

/// Computes `instances` results, from as many values of each operand laid end to end. Where SPIR-V
/// leaves a lane undefined it sets that lane of `undefined`, which it never clears, and gives a
/// value that hardware might. Returns whether it set none. The result must not overlap an operand.
bool evaluate(const Operation& operation, const Lane* const* args, Lane* result, bool* undefined,
              std::uint32_t instances = 1);

}  // namespace nacre::eval
