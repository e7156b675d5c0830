// Vulkan's table "Precision of Individual Operations", as arithmetic on numbers with error bounds.
// An operation whose precision is inherited from a formula is then just that formula.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace nacre::test {

/// The error where Vulkan promises nothing.
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// What a driver may have computed: `value`, give or take `error`.
struct Rough {
  double value = 0;
  double error = 0;
  bool is_half = false;  ///< A double need only be as precise as a float.

  double smallest_normal() const { return is_half ? 0x1p-14 : 0x1p-126; }
  double ulp() const {
    return std::exp2(std::logb(std::max(std::fabs(value) + error, smallest_normal())) - (is_half ? 10 : 23));
  }
  Rough exactly(double number) const { return {number, 0, is_half}; }
  /// The result of an operation that is good to `ulps`, whose operands put it off by `inherited`.
  Rough result(double number, double inherited, double ulps) const {
    Rough rough = {number, inherited, is_half};
    const bool may_flush = std::fabs(number) - inherited < smallest_normal();
    rough.error += ulps * rough.ulp() + (may_flush ? smallest_normal() : 0);
    if (!(std::fabs(number) + rough.error < (is_half ? 65504 : 0x1p127))) rough.error = unbounded;
    return rough;
  }
  /// For a function that only rises or only falls near the value.
  template <class Function>
  Rough through(Function function, double ulps) const {
    const double middle = function(value);
    const double spread = std::fabs(function(value - error) - middle) + std::fabs(function(value + error) - middle);
    return result(middle, spread, ulps);
  }
};

inline Rough operator-(Rough a) { return {-a.value, a.error, a.is_half}; }
inline Rough operator+(Rough a, Rough b) { return a.result(a.value + b.value, a.error + b.error, 1); }
inline Rough operator-(Rough a, Rough b) { return a + -b; }
inline Rough operator*(Rough a, Rough b) {
  return a.result(a.value * b.value, std::fabs(a.value) * b.error + (std::fabs(b.value) + b.error) * a.error, 1);
}
inline Rough operator/(Rough a, Rough b) {
  const double least = std::fabs(b.value) - b.error;
  const double quotient = a.value / b.value;
  const bool is_promised = least >= a.smallest_normal() && std::fabs(b.value) + b.error <= 1 / a.smallest_normal();
  return a.result(quotient, is_promised ? (a.error + std::fabs(quotient) * b.error) / least : unbounded, 2.5);
}
inline Rough operator+(double a, Rough b) { return b.exactly(a) + b; }
inline Rough operator-(double a, Rough b) { return b.exactly(a) - b; }
inline Rough operator*(double a, Rough b) { return b.exactly(a) * b; }
inline Rough operator/(double a, Rough b) { return b.exactly(a) / b; }

inline Rough inverse_sqrt(Rough x) {
  return x.through([](double v) { return 1 / std::sqrt(v); }, 2);
}
inline Rough sqrt(Rough x) { return 1 / inverse_sqrt(x); }
inline Rough floor(Rough x) {
  return x.through([](double v) { return std::floor(v); }, 0);
}
inline Rough trunc(Rough x) {
  return x.through([](double v) { return std::trunc(v); }, 0);
}
inline Rough saturate(Rough x) {
  return x.error < unbounded ? x.through([](double v) { return std::clamp(v, 0.0, 1.0); }, 0) : x;
}

inline Rough power_of(double base, Rough x) {
  return x.through([base](double v) { return std::pow(base, v); }, (x.is_half ? 1 : 3) + 2 * std::fabs(x.value));
}
inline Rough exp(Rough x) { return power_of(std::exp(1.0), x); }
inline Rough logarithm(double base, Rough x) {
  const bool is_near_one = x.value >= 0.5 && x.value <= 2;
  Rough result = x.through([base](double v) { return std::log(v) / std::log(base); }, is_near_one ? 0 : 3);
  if (is_near_one) result.error += x.is_half ? 0x1p-7 : 0x1p-21;
  return result;
}
inline Rough log(Rough x) { return logarithm(std::exp(1.0), x); }
inline Rough sinh(Rough x) { return 0.5 * (exp(x) - exp(-x)); }
inline Rough cosh(Rough x) { return 0.5 * (exp(x) + exp(-x)); }

/// The sine or cosine of `x`, which is `value`.
inline Rough wave(Rough x, double value) {
  return {value, std::fabs(x.value) > std::acos(-1.0) ? unbounded : x.is_half ? 0x1p-7 : 0x1p-11, x.is_half};
}
inline Rough atan2(Rough y, Rough x) {
  const double nearest = std::hypot(x.value, y.value) - x.error - y.error;
  const double inherited = nearest > 0 ? (x.error + y.error) / nearest : unbounded;
  return y.result(std::atan2(y.value, x.value), inherited, y.is_half ? 5 : 4096);
}

}  // namespace nacre::test
