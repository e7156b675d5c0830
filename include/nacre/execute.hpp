// Runs a compute shader with no GPU. docs/running.md describes the machine that it runs on.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "nacre/error.hpp"
#include "nacre/shader.hpp"

namespace nacre {

/// A uniform or storage buffer.
struct BoundBuffer {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::vector<std::uint8_t> bytes = {};
  /// Its place in an array of descriptors.
  std::uint32_t element = 0;
  /// Where physical pointers find it, or 0. A buffer that only they reach has the set `unbound`.
  std::uint64_t address = 0;
  /// After a run, whether each byte holds an undefined value: one that came from a variable that was
  /// never set, an operand out of range or a data race.
  std::vector<bool> undefined = {};

  static constexpr std::uint32_t unbound = 0xffffffff;
};

struct SpecializedConstant {
  std::uint32_t id = 0;
  std::uint64_t bits = 0;
};

struct Dispatch {
  /// May be empty if the shader has one compute entry point.
  std::string entry_point = {};
  std::array<std::uint32_t, 3> groups = {1, 1, 1};
  std::vector<BoundBuffer> buffers = {};
  std::vector<std::uint8_t> push_constants = {};
  std::vector<SpecializedConstant> constants = {};
  /// A power of two from 1 to 128.
  std::uint32_t subgroup_size = 32;
  /// For each workgroup. A step is about one instruction of one invocation.
  std::uint64_t step_limit = 100'000'000;
};

struct Execution {
  std::uint64_t steps = 0;
  /// The first place where an undefined value chose a branch or an address to write, or empty. If
  /// there is one, a GPU may give other results anywhere.
  std::string undefined_behavior;
};

/// Runs `shader` on the buffers of `dispatch`, and leaves the results in them. An access out of
/// range, a missing buffer, a run past the step limit and an operation that needs a GPU are errors,
/// which name the instruction and its source line. The buffers may then be partly written.
Result<Execution> execute(const Shader& shader, Dispatch& dispatch);

}  // namespace nacre
