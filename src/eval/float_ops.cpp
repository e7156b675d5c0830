// Operations on single floats. Where Vulkan defines a precision by a formula, the formula is
// followed step by step. Other inexact functions are computed as doubles and rounded once.
#include <algorithm>
#include <numbers>

#include "eval/operations.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

struct Number {
  double value;
  bool is_undefined = false;
};

double round_to_even(double x) { return std::isfinite(x) ? std::copysign(x - std::remainder(x, 1.0), x) : x; }

// GLSL.std.450 puts -0 below +0.
bool is_below(double x, double y) { return x < y || (x == y && std::signbit(x) && !std::signbit(y)); }
// Each gives the number when the other operand is a NaN.
double minimum(double x, double y) { return is_below(y, x) || std::isnan(x) ? y : x; }
double maximum(double x, double y) { return is_below(x, y) || std::isnan(x) ? y : x; }

Real smooth_step(Real low, Real high, Real x) {
  const Real t = x.like(minimum(maximum(((x - low) / (high - low)).value(), 0), 1));
  return t * t * (x.like(3) - x.like(2) * t);
}

// The result is not yet rounded.
Number inexact_function(Op op, double x, double y) {
  switch (op) {
    case Op::Sin: return {std::sin(x)};
    case Op::Cos: return {std::cos(x)};
    case Op::Tan: return {std::tan(x)};
    case Op::Asin: return {std::asin(x), std::fabs(x) > 1};
    case Op::Acos: return {std::acos(x), std::fabs(x) > 1};
    case Op::Atan: return {std::atan(x)};
    case Op::Atan2: return {std::atan2(x, y), x == 0 && y == 0};
    case Op::Sinh: return {std::sinh(x)};
    case Op::Cosh: return {std::cosh(x)};
    case Op::Tanh: return {std::tanh(x)};
    case Op::Asinh: return {std::asinh(x)};
    case Op::Acosh: return {std::acosh(x), x < 1};
    case Op::Atanh: return {std::atanh(x), std::fabs(x) >= 1};
    case Op::Pow: return {std::pow(x, y), x < 0 || (x == 0 && y <= 0)};
    case Op::Exp: return {std::exp(x)};
    case Op::Exp2: return {std::exp2(x)};
    case Op::Log: return {std::log(x), x <= 0};
    case Op::Log2: return {std::log2(x), x <= 0};
    case Op::Sqrt: return {std::sqrt(x), x < 0};
    case Op::InverseSqrt: return {1 / std::sqrt(x), x <= 0};
    default: return {0, true};
  }
}

Number arithmetic(const Operation& operation, const Lane* args) {
  const FloatFormat& format = operation.output;
  const double x = operation.input.decode(args[0]);
  const double y = operation.input.decode(args[1]);
  const auto third = [&] { return operation.input.decode(args[2]); };
  const Real a(x, format);
  const Real b(y, format);
  switch (operation.op) {
    case Op::FAdd: return {(a + b).value()};
    case Op::FSub: return {(a - b).value()};
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar:
    case Op::FMul: return {(a * b).value()};
    case Op::FDiv: return {(a / b).value()};
    case Op::FRem: return {(a - b * a.like(std::trunc((a / b).value()))).value(), y == 0};
    case Op::FMod: return {(a - b * a.like(std::floor((a / b).value()))).value(), y == 0};
    case Op::Fma:
    case Op::FmaKHR: return {format.fused_multiply_add(x, y, third())};
    case Op::FNegate: return {-x};
    case Op::FAbs: return {std::fabs(x)};
    case Op::FSign: return {x == 0 ? x : std::copysign(1.0, x), std::isnan(x)};
    case Op::Round:
    case Op::RoundEven: return {round_to_even(x)};
    case Op::Trunc: return {std::trunc(x)};
    case Op::Floor: return {std::floor(x)};
    case Op::Ceil: return {std::ceil(x)};
    case Op::Fract: return {(a - a.like(std::floor(x))).value()};
    case Op::Radians: return {(a * a.like(std::numbers::pi / 180)).value()};
    case Op::Degrees: return {(a * a.like(180 / std::numbers::pi)).value()};
    case Op::NMin: return {minimum(x, y)};
    case Op::NMax: return {maximum(x, y)};
    case Op::FMin: return {minimum(x, y), std::isnan(x) != std::isnan(y)};
    case Op::FMax: return {maximum(x, y), std::isnan(x) != std::isnan(y)};
    case Op::Saturate: return {minimum(maximum(x, 0), 1)};
    case Op::NClamp: return {minimum(maximum(x, y), third()), y > third()};
    case Op::FClamp: return {minimum(maximum(x, y), third()), std::isnan(x) || !(y <= third())};
    case Op::FMix: return {(a * (a.like(1) - a.like(third())) + b * a.like(third())).value()};
    case Op::Step: return {y < x ? 0.0 : 1.0};
    case Op::SmoothStep: return {smooth_step(a, b, a.like(third())).value(), !(x < y) || std::isnan(third())};
    case Op::Ldexp: {
      const std::int64_t exponent = sign_extend(args[1], operation.args[1].width);
      const double scaled =
          format.round(std::ldexp(x, static_cast<int>(std::clamp<std::int64_t>(exponent, -4096, 4096))));
      const std::int64_t limit = format.width == 16 ? 16 : format.width == 32 ? 128 : 1024;
      return {scaled, exponent > limit || (std::isinf(scaled) && std::isfinite(x))};
    }
    case Op::QuantizeToF16: return {FloatFormat{16, true}.round(x)};
    case Op::FConvert: return {format.round(x)};
    default: {
      const Number exact = inexact_function(operation.op, x, y);
      return {format.round(exact.value), exact.is_undefined};
    }
  }
}

bool compare(Op op, double x, double y) {
  switch (op) {
    case Op::IsNan: return std::isnan(x);
    case Op::IsInf: return std::isinf(x);
    case Op::FOrdEqual: return x == y;
    case Op::FUnordEqual: return !std::islessgreater(x, y);
    case Op::FOrdNotEqual: return std::islessgreater(x, y);
    case Op::FUnordNotEqual: return x != y;
    case Op::FOrdLessThan: return x < y;
    case Op::FUnordLessThan: return !(x >= y);
    case Op::FOrdGreaterThan: return x > y;
    case Op::FUnordGreaterThan: return !(x <= y);
    case Op::FOrdLessThanEqual: return x <= y;
    case Op::FUnordLessThanEqual: return !(x > y);
    case Op::FOrdGreaterThanEqual: return x >= y;
    default: return !(x < y);
  }
}

// A number out of range is undefined, and saturates.
LaneResult to_integer(double x, std::uint32_t width, bool is_signed) {
  const std::uint32_t digits = is_signed ? width - 1 : width;
  const double limit = 2 * static_cast<double>(Lane{1} << (digits - 1));
  const double whole = std::trunc(x);
  if (std::isnan(x)) return {0, true};
  if (whole >= limit) return {low_mask(digits), true};
  if (whole < (is_signed ? -limit : 0)) return {is_signed ? Lane{1} << digits : 0, true};
  return {is_signed ? static_cast<Lane>(static_cast<std::int64_t>(whole)) & low_mask(width) : static_cast<Lane>(whole)};
}

}  // namespace

LaneResult float_lane(const Operation& operation, const Lane* args) {
  const FloatFormat& format = operation.output;
  if (operation.args[0].scalar != Scalar::Float) {
    const std::int64_t value = sign_extend(args[0], operation.args[0].width);
    const bool is_negative = operation.op == Op::ConvertSToF && value < 0;
    return {format.encode(format.from_integer(is_negative ? -static_cast<Lane>(value) : args[0], is_negative))};
  }
  if (operation.result.scalar == Scalar::Float) {
    const Number result = arithmetic(operation, args);
    return {format.encode(result.value), result.is_undefined};
  }
  const double x = operation.input.decode(args[0]);
  if (operation.result.scalar == Scalar::Int)
    return to_integer(x, operation.result.width, operation.op == Op::ConvertFToS);
  return {compare(operation.op, x, operation.input.decode(args[1])) ? 1U : 0U};
}

}  // namespace nacre::eval
