// Finds the few rules that may fit an instruction. All of it is computed while Nacre is compiled.
#pragma once

#include "opt/rules/rule.hpp"

namespace nacre::rules {

/// A summary of an instruction's operands: a bit for the operation of each, and the bits below.
/// Operations may share a bit, which costs only a fruitless attempt.
using Features = std::uint64_t;
inline constexpr Features has_constant = 1;
inline constexpr Features has_repeated_operand = 2;
inline constexpr Features has_fast_math = 4;

struct Candidate {
  Features needed;
  std::uint16_t rule;
};

struct Index {
  /// An operation's candidates run from its entry up to the next operation's.
  std::array<std::uint16_t, op_count + 1> first_candidate;
  /// The position of each operation's bit in Features.
  std::array<std::uint8_t, op_count> feature;
};

extern const Index rule_index;
extern const Candidate* const candidates;

}  // namespace nacre::rules
