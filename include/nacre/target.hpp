// A back end states what its hardware has, and gets the lowerings that it needs in the right order.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "nacre/lower.hpp"
#include "nacre/optimize.hpp"

namespace nacre {

/// No target computes with matrices or copies aggregates. The defaults ask for nothing else.
struct Target {
  /// Arithmetic and phis work on one lane at a time.
  bool is_scalar = false;
  /// The modifiers that instructions have, if any.
  std::optional<ModifierOptions> modifiers = {};
  /// Without them, a dynamic index into a variable becomes selects.
  bool has_indexable_registers = true;
  bool needs_normalized_cube_coords = false;
  bool has_mix = true;
  /// Without it, division by a constant is done by multiplying. Other divisions stay.
  bool has_fast_integer_division = true;
  bool has_projective_sampling = true;
  /// Without them, the offsets of fetches and gathers are added to their coordinates.
  bool has_texel_offsets = true;
  /// Buffers are addressed in bytes. The result cannot be written as SPIR-V.
  bool needs_byte_addresses = false;
};

struct NamedTarget {
  std::string_view name;
  Target target;
};
/// The targets of `nacre compile --target`: "scalar" and "vec4".
std::span<const NamedTarget> named_targets();
/// The error for another name lists those that exist.
Result<Target> find_target(std::string_view name);

/// Optimises and lowers, and leaves the shader in SSA form. compile() goes on to registers.
Pipeline target_pipeline(const Target& target, const OptimizeOptions& options = {});

/// Two parts of that, for a pipeline with passes of its own in between. The first takes an optimised
/// shader. The second comes last, since the optimiser does not look through modifiers.
Pipeline lowering_pipeline(const Target& target, const OptimizeOptions& options = {});
Pipeline modifier_pipeline(const Target& target);

}  // namespace nacre
