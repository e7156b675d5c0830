// IEEE 754 binary16, which C++20 lacks.
#pragma once

#include <cmath>
#include <cstdint>

namespace nacre {

inline double half_to_double(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  const double special = fraction != 0 ? NAN : INFINITY;
  const double magnitude = exponent == 31  ? special
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// Rounds to nearest, ties to even.
inline std::uint16_t double_to_half(double value) {
  if (std::isnan(value)) return 0x7e00;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (magnitude >= 65520) return static_cast<std::uint16_t>(sign | 0x7c00);
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  const double scaled = std::ldexp(magnitude, 10 - exponent);
  const int rounded = static_cast<int>(scaled - std::remainder(scaled, 1.0));
  return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + rounded));  // a carry raises the exponent
}

}  // namespace nacre
