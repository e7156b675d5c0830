// Operations on integers and booleans, and those that only move bits. A boolean is one bit wide.
#include <algorithm>
#include <bit>

#include "eval/operations.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Lane highest_bit(Lane value) { return static_cast<Lane>(std::bit_width(value)) - 1; }

Lane reverse_bits(Lane value, std::uint32_t width) {
  Lane reversed = 0;
  for (std::uint32_t i = 0; i < width; ++i) reversed = reversed << 1U | (value >> i & 1U);
  return reversed;
}

// Whether the exact result does not fit, though the instruction promised that it would.
bool breaks_promise(const Operation& operation, Lane a, Lane b, Lane result) {
  const std::uint32_t width = operation.result.width;
  const auto exact = [&]<class Number>(Number x, Number y) -> Number {
    switch (operation.op) {
      case Op::IAdd: return x + y;
      case Op::ISub: return x - y;
      case Op::IMul: return x * y;
      case Op::SNegate: return -x;
      case Op::SAbs: return static_cast<Wide>(x) < 0 ? -x : x;
      default: return x * (Number{1} << (b & 63U));
    }
  };
  const bool wraps_signed =
      exact(Wide{sign_extend(a, width)}, Wide{sign_extend(b, width)}) != sign_extend(result, width);
  const bool wraps_unsigned = exact(UnsignedWide{a}, UnsignedWide{b}) != (result & low_mask(width));
  return ((operation.marks & Mark::NoSignedWrap) != Mark::None && wraps_signed) ||
         ((operation.marks & Mark::NoUnsignedWrap) != Mark::None && wraps_unsigned);
}

LaneResult signed_division(Op op, std::int64_t a, std::int64_t b, std::uint32_t width) {
  if (b == 0) return {~Lane{0}, true};
  if (b == -1 && a == sign_extend(Lane{1} << (width - 1), width))
    return {op == Op::SDiv ? static_cast<Lane>(a) : 0, true};
  const std::int64_t remainder = a % b;
  const bool takes_divisors_sign = op == Op::SMod && remainder != 0 && (remainder < 0) != (b < 0);
  return {static_cast<Lane>(op == Op::SDiv ? a / b : takes_divisors_sign ? remainder + b : remainder)};
}

LaneResult bit_field(Op op, Lane base, Lane inserted, Lane offset, Lane count, std::uint32_t width) {
  if (offset > width || count > width - offset) return {0, true};
  if (count == 0) return {op == Op::BitFieldInsert ? base : 0};
  const Lane mask = low_mask(static_cast<std::uint32_t>(count));
  if (op == Op::BitFieldInsert) return {(base & ~(mask << offset)) | (inserted & mask) << offset};
  const Lane field = base >> offset & mask;
  return {op == Op::BitFieldUExtract ? field
                                     : static_cast<Lane>(sign_extend(field, static_cast<std::uint32_t>(count)))};
}

LaneResult unmasked_lane(const Operation& operation, const Lane* args) {
  const std::uint32_t width = operation.args[0].width;
  const Lane a = args[0];
  const Lane b = args[1];
  const Lane c = args[2];
  const std::int64_t signed_a = sign_extend(a, width);
  const std::int64_t signed_b = sign_extend(b, width);
  const auto wrapping = [&](Lane result) -> LaneResult {
    const bool has_promise = (operation.marks & (Mark::NoSignedWrap | Mark::NoUnsignedWrap)) != Mark::None;
    return {result, has_promise && breaks_promise(operation, a, b, result)};
  };
  const auto truth = [](bool holds) { return LaneResult{holds ? 1U : 0U}; };

  switch (operation.op) {
    case Op::IAdd: return wrapping(a + b);
    case Op::ISub: return wrapping(a - b);
    case Op::IMul: return wrapping(a * b);
    case Op::SNegate: return wrapping(-a);
    case Op::SAbs: return wrapping(signed_a < 0 ? -a : a);
    case Op::SSign: return {signed_a < 0 ? ~Lane{0} : std::min<Lane>(a, 1)};
    case Op::UDiv: return {b != 0 ? a / b : ~Lane{0}, b == 0};
    case Op::UMod: return {b != 0 ? a % b : ~Lane{0}, b == 0};
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return signed_division(operation.op, signed_a, signed_b, width);
    case Op::UMin: return {std::min(a, b)};
    case Op::UMax: return {std::max(a, b)};
    case Op::SMin: return {signed_a < signed_b ? a : b};
    case Op::SMax: return {signed_a < signed_b ? b : a};
    case Op::UClamp: return {std::min(std::max(a, b), c), b > c};
    case Op::SClamp: {
      const std::int64_t high = sign_extend(c, width);
      return {static_cast<Lane>(std::min(std::max(signed_a, signed_b), high)), signed_b > high};
    }

    case Op::LogicalOr:
    case Op::BitwiseOr: return {a | b};
    case Op::LogicalAnd:
    case Op::BitwiseAnd: return {a & b};
    case Op::BitwiseXor: return {a ^ b};
    case Op::LogicalNot:
    case Op::Not: return {~a};
    case Op::ShiftLeftLogical: return b < width ? wrapping(a << b) : LaneResult{a << b % width, true};
    case Op::ShiftRightLogical: return {a >> (b < width ? b : b % width), b >= width};
    case Op::ShiftRightArithmetic: return {static_cast<Lane>(signed_a >> (b < width ? b : b % width)), b >= width};
    case Op::BitReverse: return {reverse_bits(a, width)};
    case Op::BitCount: return {static_cast<Lane>(std::popcount(a))};
    case Op::FindILsb: return {highest_bit(a & -a)};
    case Op::FindUMsb: return {highest_bit(a)};
    case Op::FindSMsb: return {highest_bit(static_cast<Lane>(signed_a < 0 ? ~signed_a : signed_a))};
    case Op::BitFieldInsert: return bit_field(operation.op, a, b, c, args[3], width);
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return bit_field(operation.op, a, 0, b, c, width);
    case Op::UConvert: return {a};
    case Op::SConvert: return {static_cast<Lane>(signed_a)};
    case Op::Select: return {a != 0 ? b : c};

    case Op::LogicalEqual:
    case Op::IEqual: return truth(a == b);
    case Op::LogicalNotEqual:
    case Op::INotEqual: return truth(a != b);
    case Op::ULessThan: return truth(a < b);
    case Op::ULessThanEqual: return truth(a <= b);
    case Op::UGreaterThan: return truth(a > b);
    case Op::UGreaterThanEqual: return truth(a >= b);
    case Op::SLessThan: return truth(signed_a < signed_b);
    case Op::SLessThanEqual: return truth(signed_a <= signed_b);
    case Op::SGreaterThan: return truth(signed_a > signed_b);
    case Op::SGreaterThanEqual: return truth(signed_a >= signed_b);
    default: return {0, true};
  }
}

// The low lanes of the narrower type are the low bits of the wider.
void reinterpret(Shape from, Shape to, const Lane* source, Lane* result) {
  const std::uint32_t piece = std::min(from.width, to.width);
  std::fill_n(result, to.lanes(), 0);
  for (std::uint32_t bit = 0; bit < to.lanes() * to.width; bit += piece)
    result[bit / to.width] |= (source[bit / from.width] >> bit % from.width & low_mask(piece)) << bit % to.width;
}

void extended_arithmetic(const Operation& operation, const Lane* const* args, Lane* result) {
  const std::uint32_t width = operation.result.width;
  const std::uint32_t rows = operation.result.rows;
  for (std::uint32_t i = 0; i < rows; ++i) {
    const UnsignedWide a = args[0][i];
    const UnsignedWide b = args[1][i];
    UnsignedWide both = a * b;
    if (operation.op == Op::IAddCarry) both = a + b;
    if (operation.op == Op::ISubBorrow) both = (a - b) & ((UnsignedWide{2} << width) - 1);
    if (operation.op == Op::SMulExtended)
      both = static_cast<UnsignedWide>(Wide{sign_extend(args[0][i], width)} * sign_extend(args[1][i], width));
    result[i] = static_cast<Lane>(both) & low_mask(width);
    result[rows + i] = static_cast<Lane>(both >> width) & low_mask(width);
  }
}

bool integer_dot(const Operation& operation, const Lane* const* args, Lane* result) {
  const Op op = operation.op;
  const bool is_signed = op != Op::UDot && op != Op::UDotAccSat;
  const bool is_second_signed = op == Op::SDot || op == Op::SDotAccSat;
  const bool is_packed = operation.args[0].rows == 1;
  const std::uint32_t part_width = is_packed ? 8 : operation.args[0].width;
  const auto widen = [](Lane bits, std::uint32_t width, bool with_sign) -> Wide {
    return with_sign ? Wide{sign_extend(bits, width)} : Wide{bits & low_mask(width)};
  };
  const auto part = [&](std::uint32_t arg, std::uint32_t i, bool with_sign) {
    return widen(is_packed ? args[arg][0] >> 8 * i : args[arg][i], part_width, with_sign);
  };

  const std::uint32_t width = operation.result.width;
  const Wide highest = low_mask(is_signed ? width - 1 : width);
  const Wide lowest = is_signed ? -highest - 1 : 0;
  Wide sum = 0;
  bool overflows = false;
  for (std::uint32_t i = 0; i < (is_packed ? 4U : operation.args[0].rows); ++i) {
    Wide product = 0;
    overflows |= __builtin_mul_overflow(part(0, i, is_signed), part(1, i, is_second_signed), &product);
    overflows |= __builtin_add_overflow(sum, product, &sum);
    overflows |= std::min(sum, product) < lowest || std::max(sum, product) > highest;
  }
  // Only the last addition saturates. An earlier overflow leaves such a sum undefined.
  const bool saturates = operation.arg_count == 3;
  if (saturates && !overflows) sum = std::clamp(sum + widen(args[2][0], width, is_signed), lowest, highest);
  result[0] = static_cast<Lane>(sum) & low_mask(width);
  return !saturates || !overflows;
}

}  // namespace

LaneResult integer_lane(const Operation& operation, const Lane* args) {
  const LaneResult result = unmasked_lane(operation, args);
  return {result.bits & low_mask(operation.result.width), result.is_undefined};
}

bool evaluate_integer_vectors(const Operation& operation, const Lane* const* args, Lane* result) {
  const std::uint32_t lanes = operation.args[0].lanes();
  switch (operation.op) {
    case Op::Any: result[0] = *std::max_element(args[0], args[0] + lanes); return true;
    case Op::All: result[0] = *std::min_element(args[0], args[0] + lanes); return true;
    case Op::Bitcast:
    case Op::PackDouble2x32:
    case Op::UnpackDouble2x32: reinterpret(operation.args[0], operation.result, args[0], result); return true;
    case Op::VectorExtractDynamic: result[0] = args[0][args[1][0] % lanes]; return args[1][0] < lanes;
    case Op::VectorInsertDynamic:
      for (std::uint32_t i = 0; i < lanes; ++i) result[i] = i == args[2][0] ? args[1][0] : args[0][i];
      return args[2][0] < lanes;
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: extended_arithmetic(operation, args, result); return true;
    default: return integer_dot(operation, args, result);
  }
}

}  // namespace nacre::eval
