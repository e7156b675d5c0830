// What `nacre stats` counts in a shader, and how two sets of shaders compare.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "nacre/shader.hpp"

namespace nacre::tool {

inline constexpr std::array<std::string_view, 8> measure_names = {"instructions", "branches", "loops",    "loads",
                                                                  "stores",       "atomics",  "textures", "registers"};
/// In the order of `measure_names`. Less is better in each.
using Measures = std::array<std::uint64_t, measure_names.size()>;

Measures measure(const Shader& shader);

struct MeasuredShader {
  std::string name;
  Measures measures{};
};

struct Change {
  std::string name;
  std::uint64_t before = 0;
  std::uint64_t after = 0;

  void add(const Change& other) {
    before += other.before;
    after += other.after;
  }
  /// Infinite for a rise from nothing.
  double percent() const;
};

struct MeasureComparison {
  Change total;
  /// Over the shaders that were helped or hurt.
  Change affected;
  /// The greatest changes, in proportion, come first.
  std::vector<Change> helped;
  std::vector<Change> hurt;
};

struct Comparison {
  /// Shaders are paired by name, and no other counts towards a total.
  Comparison(const std::vector<MeasuredShader>& before, const std::vector<MeasuredShader>& after);

  std::size_t shared = 0;
  std::array<MeasureComparison, measure_names.size()> measures;
  std::vector<std::string> only_before;
  std::vector<std::string> only_after;
};

}  // namespace nacre::tool
