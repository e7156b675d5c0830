// The source view: an operand as a back end with modifiers sees it.
//
//     %n: vec2<f32> = modify %a, 3, 1, 0        in text:   %c: vec2<f32> = fadd.sat -|%a.yx|, %b
//     %s: vec2<f32> = fadd %n, %b
//     %c: vec2<f32> = saturate %s
//
// Modify and Saturate are ordinary instructions, so a pass that knows nothing of them stays right.
// A Modify has its base, its signs (1 negate, 2 abs) and a lane of the base for each of its own. A
// Saturate clamps to [0, 1], and makes a NaN 0.
#pragma once

#include <array>
#include <cstdint>

#include "nacre/builder.hpp"

namespace nacre {

/// Some lanes of `base`, then their absolute value, then their negation.
struct Source {
  static constexpr std::uint32_t max_lanes = 4;

  Value base;
  std::uint8_t lanes = 1;
  std::array<std::uint8_t, max_lanes> swizzle = {0, 1, 2, 3};
  bool negate = false;
  bool abs = false;

  /// `value` itself. For a value with more than four lanes only `base` has a meaning.
  static Source plain(Value value);
  /// An operand with its modifiers: it looks through a Modify, and nothing else.
  static Source of(Value operand) { return operand.is(Op::Modify) ? defining(operand) : plain(operand); }
  /// What a modifier, negate, abs, swizzle, lane or splat does to its operand. Any other value is plain.
  static Source defining(Value value);
  /// Where one lane comes from, through any number of those and through vectors made of parts.
  static Source of_lane(Value value, std::uint32_t lane);

  /// For one lane of a lanewise operation: where that lane of operand `index` comes from.
  Source operand(std::uint32_t index) const { return of_lane(base.arg(index), swizzle[0]); }
  /// The same lanes and signs, in terms of `inner`, which is what `base` stands for.
  Source through(const Source& inner) const;
  bool is_swizzled() const;
  bool is_plain() const { return !negate && !abs && !is_swizzled(); }
  Type type() const { return base.shader().vector_type(base.type().scalar(), lanes); }
  bool operator==(const Source& other) const;

  /// A Modify in no region yet. It belongs just in front of its one user.
  Inst make_modify() const;
};

/// Whether an operation is arithmetic whose operands may carry modifiers.
bool takes_modifiers(Op op);

/// Whether `inst` is arithmetic with a `.sat`: the next instruction is then its Saturate.
inline bool is_saturated(Inst inst) {
  return inst.next().is(Op::Saturate) && inst.next().arg(0) == inst && takes_modifiers(inst.op());
}

}  // namespace nacre
