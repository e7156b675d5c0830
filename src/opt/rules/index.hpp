// Finds the few rules that may fit an instruction. All of it is computed while Nacre is compiled.
#pragma once

#include "opt/rules/rule.hpp"

namespace nacre::rules {

/// A summary of an instruction's operands: the bits below, and above them one for the operation of
/// each. A bit that is set wrongly costs only a fruitless attempt.
using Features = std::uint64_t;
inline constexpr Features has_constant = 1;
inline constexpr Features has_fast_math = 2;
inline constexpr Features has_repeated_operand = 4;
inline constexpr Features has_zero = 8;
inline constexpr Features has_one = 16;
inline constexpr Features has_minus_one = 32;

/// What a constant's first lane may be, as an integer or a float of any width.
constexpr Features features_of_lane(std::uint64_t bits) {
  switch (bits) {
    case 0:
    case 0x8000:
    case 0x8000'0000:
    case 0x8000'0000'0000'0000: return has_zero;
    case 1:
    case 0x3c00:
    case 0x3f80'0000:
    case 0x3ff0'0000'0000'0000: return has_one;
    case 0xff:
    case 0xffff:
    case 0xffff'ffff:
    case 0xffff'ffff'ffff'ffff:
    case 0xbc00:
    case 0xbf80'0000:
    case 0xbff0'0000'0000'0000: return has_minus_one;
    default: return 0;
  }
}

constexpr Features features_of_number(float number) {
  return number == 0 ? has_zero : number == 1 ? has_one : number == -1 ? has_minus_one : 0;
}

struct Candidate {
  Features needed;
  std::uint16_t rule;
};

/// The rules for one root operation.
struct Bucket {
  /// Without fast math and with it. Each rule needs one of these at least.
  std::array<Features, 2> wanted;
  std::uint16_t first;
  std::uint16_t count;
};

struct Index {
  /// Zero for an operation with no rules.
  std::array<std::uint8_t, op_count> bucket_of;
  /// The position of each operation's bit in Features.
  std::array<std::uint8_t, op_count> feature_of;
  std::array<Bucket, 128> buckets;
  std::array<Candidate, 512> candidates;
};

extern const Index rule_index;

}  // namespace nacre::rules
