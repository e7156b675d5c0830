// Makes compute shaders at random. Each ends, has no race, and computes nothing that is undefined,
// whatever its buffers and specialisation constants hold.
//
// Binding 0 of set 0 is a storage buffer that the program reads and writes. Its input is at
// binding 1 or in push constants. It is run as one workgroup, which must fit in one subgroup.
#pragma once

#include <cstdint>

#include "nacre/shader.hpp"

namespace nacre::test {

/// Enough for any program's two buffers.
inline constexpr unsigned generated_data_words = 56;
inline constexpr unsigned generated_input_words = 20;

/// What programs may hold. Each program uses a random subset, so that rare mixtures come up.
struct GeneratorOptions {
  /// About how many statements. One makes about eight instructions.
  unsigned statements = 32;
  bool several_invocations = true;
  bool subgroups = true;
  bool barriers = true;
  bool atomics = true;
  bool aliasing = true;
  bool matrices = true;
  bool specialization = true;
  /// Numbers of 8, 16 and 64 bits.
  bool other_widths = true;
  /// Rounding, signed zeros, infinities and NaNs, which Nacre keeps but a driver need not. Without
  /// them every float operation is exact.
  bool special_floats = true;
};

/// The same seed and options give the same program on every machine.
Shader generate_program(std::uint64_t seed, const GeneratorOptions& options = {});

}  // namespace nacre::test
