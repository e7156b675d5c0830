// Divides by constants with a multiplication and shifts, at any width. Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication" (1994).
//
//     udiv n, 10u   =>   (high half of n * 0xcccccccd) >> 3
//     umod n, 10u   =>   n - that * 10
#include <bit>

#include "nacre/constants.hpp"
#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

// 2 to the `exponent`, over `divisor`, rounded up, modulo 2 to the 64. The divisor is no power of two.
struct Reciprocal {
  Reciprocal(std::uint32_t exponent, std::uint64_t divisor) {
    std::uint64_t remainder = 1;
    for (std::uint32_t i = 0; i < exponent; ++i) {
      const bool fits = remainder >= divisor - remainder;
      remainder = fits ? remainder - (divisor - remainder) : remainder * 2;
      value = value * 2 + (fits ? 1 : 0);
    }
    ++value;
    excess = divisor - remainder;
  }
  std::uint64_t value = 0;
  std::uint64_t excess = 0;  // by how much value * divisor passes the power of two
};

class Divider {
 public:
  Divider(Builder& builder, PairTypes& pairs, Value dividend)
      : b_(builder), pairs_(pairs), n_(dividend), width_(dividend.type().width()) {}

  Value lower(Op op, std::uint64_t divisor) {
    if (op == Op::UDiv) return unsigned_quotient(divisor);
    if (op == Op::UMod) {
      if (std::has_single_bit(divisor)) return b_.alu(Op::BitwiseAnd, {n_, constant(divisor - 1)});
      return remainder(unsigned_quotient(divisor), divisor);
    }
    const bool is_negative = (divisor >> (width_ - 1)) != 0;
    const std::uint64_t magnitude = is_negative ? lane_bits(constant(0 - divisor)).value_or(0) : divisor;
    const Value quotient = signed_quotient(magnitude);
    if (op == Op::SDiv) return is_negative ? b_.alu(Op::SNegate, {quotient}) : quotient;
    const Value rest = remainder(quotient, magnitude);
    if (op == Op::SRem) return rest;
    // SMod takes the divisor's sign.
    const Value has_wrong_sign = b_.alu(is_negative ? Op::SGreaterThan : Op::SLessThan, {rest, constant(0)});
    return b_.select(has_wrong_sign, b_.iadd(rest, constant(divisor)), rest);
  }

 private:
  Value constant(std::uint64_t bits) const { return b_.shader().constant(n_.type(), bits); }
  Value shift(Op op, Value value, std::uint32_t count) {
    return count == 0 ? value : b_.alu(op, {value, constant(count)});
  }
  Value logical(Value value, std::uint32_t count) { return shift(Op::ShiftRightLogical, value, count); }
  Value arithmetic(Value value, std::uint32_t count) { return shift(Op::ShiftRightArithmetic, value, count); }
  Value remainder(Value quotient, std::uint64_t divisor) { return b_.isub(n_, b_.imul(quotient, constant(divisor))); }
  Value high_product(Op op, std::uint64_t factor) {
    return b_.extract(b_.emit(op, pairs_.of(n_.type(), n_.type()), {n_, constant(factor)}), 1);
  }
  static std::uint32_t log2(std::uint64_t number) { return 63 - static_cast<std::uint32_t>(std::countl_zero(number)); }

  Value unsigned_quotient(std::uint64_t divisor) {
    const std::uint32_t log = log2(divisor);
    if (std::has_single_bit(divisor)) return logical(n_, log);
    const Reciprocal narrow(width_ + log, divisor);
    if (narrow.excess <= std::uint64_t{1} << log) return logical(high_product(Op::UMulExtended, narrow.value), log);
    // The factor needs one bit more than there is, which stands for adding n. Halving avoids the carry.
    const Value high = high_product(Op::UMulExtended, Reciprocal(width_ + log + 1, divisor).value);
    return logical(b_.iadd(high, logical(b_.isub(n_, high), 1)), log);
  }

  // Shifts round down, and a quotient towards zero, so a negative dividend needs a correction.
  Value signed_quotient(std::uint64_t magnitude) {
    if (magnitude == 1) return n_;
    const std::uint32_t log = log2(magnitude);
    const Value sign = arithmetic(n_, width_ - 1);
    if (std::has_single_bit(magnitude)) return arithmetic(b_.iadd(n_, logical(sign, width_ - log)), log);
    const Value high = high_product(Op::SMulExtended, Reciprocal(width_ + log, magnitude).value);
    return b_.isub(arithmetic(b_.iadd(n_, high), log), sign);
  }

  Builder& b_;
  PairTypes& pairs_;
  Value n_;
  std::uint32_t width_;
};

bool divides_by_constant(Inst inst) {
  if (!inst.is(Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod)) return false;
  for (std::uint32_t lane = 0; lane < inst.type().lanes(); ++lane)
    if (lane_bits(inst.arg(1), lane).value_or(0) == 0) return false;
  return true;
}

}  // namespace

bool lower_idiv_const(Shader& shader) {
  PairTypes pairs;
  return lower_instructions(shader, divides_by_constant, [&](Builder& b, Inst inst) {
    b.marks() = b.marks() & ~Mark::RelaxedPrecision;  // the product needs every bit
    const Value dividend = b.convert(inst.arg(0), inst.type());
    const auto divide = [&](Value n, std::uint32_t lane) {
      return Divider(b, pairs, n).lower(inst.op(), lane_bits(inst.arg(1), lane).value_or(1));
    };
    if (inst.arg(1) == shader.constant(inst.arg(1).type(), lane_bits(inst.arg(1)).value_or(1)))
      return divide(dividend, 0);
    return b.build(inst.type(), [&](std::uint32_t lane) { return divide(b.part(dividend, lane), lane); });
  });
}

}  // namespace nacre
