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
#include "ir/signatures.hpp"

namespace nacre::eval {

using Lane = std::uint64_t;

inline constexpr std::uint32_t max_args = Signature::max_args;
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

using nacre::Scalar;
using nacre::Shape;

/// The shape of a type that the evaluator computes with. Scalar::None for any other, such as a long
/// vector or a float that is not IEEE's.
Shape shape_of(Type type);

/// An operation whose operands are known to suit it.
struct Operation : Signature {
  enum class Form : std::uint8_t { IntegerLanes, FloatLanes, Whole };

  Form form;
  Mark marks;
  /// Of the first operand and of the result, where they are floats.
  FloatFormat input;
  FloatFormat output;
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
