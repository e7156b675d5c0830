// Runs a compute, vertex, tessellation or fragment shader on the driver, with resources made from the module.
//
// A fragment shader covers a 16 by 16 frame with eight triangles, four of each facing, whose
// corners carry seeded inputs. A vertex shader runs for 24 vertices. Sampled images of every
// dimension have smooth seeded texels that differ from level to level and layer to layer; they are
// filtered linearly and repeat. An image that is sampled with a reference is a depth image.
#pragma once

#include <compare>
#include <map>

#include "support/spirv_tools.hpp"
#include "vulkan/driver.hpp"

namespace nacre::test {

using Words = std::vector<std::uint32_t>;

Bytes bytes_of(const Words& words);
Words words_of(const Bytes& bytes);

struct DescriptorKey {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  auto operator<=>(const DescriptorKey&) const = default;
};

/// Whatever is not given here is filled from the seed, as suits its type.
struct DriverInputs {
  std::map<DescriptorKey, Words> buffers = {};
  Words push_constants = {};
  /// By SpecId. The others keep their defaults, unless `varies_spec_values`.
  std::map<std::uint32_t, std::uint64_t> spec_values = {};
  std::array<std::uint32_t, 3> groups = {1, 1, 1};
  std::uint32_t seed = 0;
  bool varies_spec_values = false;
  /// Cube maps get only their first level, so that the level of detail cannot show.
  bool flattens_cubes = false;
  /// For compiling and running together.
  std::uint32_t cpu_seconds = 30;
};

struct DriverOutputs {
  /// Every given buffer, and each storage buffer and image that the code uses: of an array, the first.
  std::map<DescriptorKey, Words> buffers;
  /// By location: four words for each pixel, row by row. Unwritten ones hold `untouched_word`.
  std::map<std::uint32_t, Words> colors;
  /// For each vertex in turn, the scalars of the outputs that the code uses.
  Words vertices;

  bool operator==(const DriverOutputs&) const = default;
};

/// As a float, about 0.7.
inline constexpr std::uint32_t untouched_word = 0x3f345678;

/// Runs the module's first entry point. Throws CannotRun, also when the driver crashes or hangs.
DriverOutputs run_on_driver(const Module& module, const DriverInputs& inputs = {});

}  // namespace nacre::test
