// Contents that a shader can work with: modest floats, small integers and its own constants.
#pragma once

#include <random>

#include "vulkan/port.hpp"

namespace nacre::test {

class SeededData {
 public:
  /// The seed's remainder by 4 picks the style: positive floats and integers up to 3; floats of both
  /// signs and integers up to 15; zeros, ones and the shader's constants; or a mixture of all these.
  SeededData(std::uint32_t seed, const std::vector<Value>& constants);

  /// Addresses are left zero.
  Bytes fill(const Port& port);
  /// A value for a specialisation constant.
  std::uint64_t scalar(Type type);

 private:
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  double between(double low, double high) { return low + (high - low) * below(4096) / 4096; }
  std::uint32_t style() { return style_ == 3 ? below(3) : style_; }
  double real();
  std::uint64_t integer();
  std::uint64_t bits_of(const Field& field);
  void fill_smoothly(const Port& port, Bytes& bytes);
  void place_triangles(Bytes& bytes);

  std::mt19937 random_;
  std::uint32_t style_;
  std::vector<double> reals_ = {0, 1};
  std::vector<std::uint64_t> integers_ = {0, 1};
};

}  // namespace nacre::test
