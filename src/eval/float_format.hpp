// IEEE 754 arithmetic at 16, 32 and 64 bits, in any rounding mode, without touching the host's mode.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "nacre/op.hpp"
#include "support/half.hpp"

namespace nacre::eval {

/// The value of a float of `width` bits. A double holds each exactly.
inline double float_value(std::uint64_t bits, std::uint32_t width) {
  if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return width == 64 ? std::bit_cast<double>(bits) : half_to_double(static_cast<std::uint16_t>(bits));
}

/// The nearest float of `width` bits. Every NaN comes out the same, so results do not depend on the host.
inline std::uint64_t nearest_float(double value, std::uint32_t width) {
  if (width == 16) return double_to_half(value);
  if (std::isnan(value)) return width == 32 ? 0x7fc00000ULL : 0x7ff8000000000000ULL;
  return width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<std::uint64_t>(value);
}

struct FloatFormat {
  std::uint8_t width = 32;
  bool flushes_denormals = false;
  FPRoundingMode rounding = FPRoundingMode::RTE;

  double decode(std::uint64_t bits) const { return flushed(float_value(bits, width)); }
  /// `value` must be one that this format holds.
  std::uint64_t encode(double value) const { return nearest_float(value, width); }

  /// Rounds a number that lies just beside `value`, on the side that the sign of `error` gives.
  double round(double value, double error = 0) const {
    if (rounding != FPRoundingMode::RTE || error != 0) [[unlikely]]
      return flushed(round_with_care(value, error));
    return flushed(nearest(value));
  }

  // Each rounds once.
  double add(double a, double b) const { return is_nearest() ? round(a + b) : exact_sum(a, b); }
  double multiply(double a, double b) const { return is_nearest() ? round(a * b) : exact_product(a, b); }
  double divide(double a, double b) const { return is_nearest() ? round(a / b) : exact_quotient(a, b); }
  double fused_multiply_add(double a, double b, double c) const;
  double from_integer(std::uint64_t magnitude, bool is_negative) const;

 private:
  // Rounding to nearest twice is harmless here, as a double has over twice the digits of a float.
  bool is_nearest() const { return rounding == FPRoundingMode::RTE; }
  double nearest(double value) const {
    return width == 32 ? static_cast<float>(value) : width == 64 ? value : half_to_double(double_to_half(value));
  }
  double flushed(double value) const {
    if (!flushes_denormals) [[likely]]
      return value;
    const double smallest_normal = width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
    return std::fabs(value) < smallest_normal ? std::copysign(0.0, value) : value;
  }
  double round_with_care(double value, double error) const;
  double exact_sum(double a, double b) const;
  double exact_product(double a, double b) const;
  double exact_quotient(double a, double b) const;
};

/// A number whose operators round as a shader's would, so that formulas read as in the specification.
class Real {
 public:
  Real() = default;
  Real(double value, const FloatFormat& format) : value_(value), format_(&format) {}

  double value() const { return value_; }
  /// Another number, rounded to the same format.
  Real like(double other) const { return {format_->round(other), *format_}; }

  Real operator-() const { return {-value_, *format_}; }
  Real operator+(Real other) const { return {format_->add(value_, other.value_), *format_}; }
  Real operator-(Real other) const { return *this + -other; }
  Real operator*(Real other) const { return {format_->multiply(value_, other.value_), *format_}; }
  Real operator/(Real other) const { return {format_->divide(value_, other.value_), *format_}; }

 private:
  double value_ = 0;
  const FloatFormat* format_ = nullptr;
};

}  // namespace nacre::eval
