// Directed rounding. Each operation finds the nearest double and the sign of what that leaves out.
#include "eval/float_format.hpp"

namespace nacre::eval {
namespace {

// An infinity that came from finite operands stands for a number nearer to zero.
double error_or_overflow(double result, double error, double a, double b) {
  if (std::isfinite(result)) return std::isfinite(error) ? error : 0;
  return std::isinf(result) && std::isfinite(a) && std::isfinite(b) ? -result : 0;
}

}  // namespace

double FloatFormat::round_with_care(double value, double error) const {
  if (std::isnan(value)) return value;
  // Rounding to odd first keeps a second rounding from seeing a false tie.
  if (width != 64 && error != 0 && (std::bit_cast<std::uint64_t>(value) & 1U) == 0)
    value = std::nextafter(value, std::copysign(INFINITY, error));
  const double rounded = nearest(value);
  const double left_out = rounded == value ? error : value - rounded;
  if (is_nearest() || left_out == 0) return rounded;

  const bool is_negative = std::signbit(value);
  const bool wants_more = rounding == FPRoundingMode::RTZ ? is_negative : rounding == FPRoundingMode::RTP;
  if (wants_more != (left_out > 0)) return rounded;
  const std::uint64_t bits = encode(rounded);
  return float_value(wants_more == is_negative ? bits - 1 : bits + 1, width);
}

double FloatFormat::exact_sum(double a, double b) const {
  const double sum = a + b;
  const double from_b = sum - a;
  return round(sum, error_or_overflow(sum, (a - (sum - from_b)) + (b - from_b), a, b));
}

// The error is found among the significands, where it cannot underflow.
double FloatFormat::exact_product(double a, double b) const {
  int a_exponent = 0;
  int b_exponent = 0;
  const double a_digits = std::frexp(a, &a_exponent);
  const double b_digits = std::frexp(b, &b_exponent);
  const double product = a * b;
  const double error = std::fma(a_digits, b_digits, -std::ldexp(product, -a_exponent - b_exponent));
  return round(product, error_or_overflow(product, error, a, b));
}

double FloatFormat::exact_quotient(double a, double b) const {
  if (b == 0) return a / b;
  int a_exponent = 0;
  int b_exponent = 0;
  const double a_digits = std::frexp(a, &a_exponent);
  const double b_digits = std::frexp(b, &b_exponent);
  const double quotient = a / b;
  const double error = std::fma(-std::ldexp(quotient, b_exponent - a_exponent), b_digits, a_digits) / b_digits;
  return round(quotient, error_or_overflow(quotient, error, a, b));
}

double FloatFormat::fused_multiply_add(double a, double b, double c) const {
  return width == 64 ? round(std::fma(a, b, c)) : exact_sum(a * b, c);  // the narrower products are exact
}

double FloatFormat::from_integer(std::uint64_t magnitude, bool is_negative) const {
  const auto value = static_cast<double>(magnitude);
  const double error =
      value >= 0x1p64 ? -1
                      : static_cast<double>(static_cast<std::int64_t>(magnitude - static_cast<std::uint64_t>(value)));
  return is_negative ? round(-value, -error) : round(value, error);
}

}  // namespace nacre::eval
