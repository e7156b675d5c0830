// The lowerings. Each removes a feature that some hardware lacks, returns whether it changed the
// shader, and changes nothing when run again. docs/passes.md describes them. Those that can refuse
// a shader throw an Error before they edit it; a Pipeline returns that as a value.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nacre/shader.hpp"

namespace nacre {

bool normalize_cubemap_coords(Shader& shader);
bool lower_var_copies(Shader& shader);
bool lower_global_vars_to_local(Shader& shader);
bool lower_outputs_to_temporaries(Shader& shader);
bool lower_mediump_outputs(Shader& shader);
bool lower_matrices(Shader& shader);
bool lower_alu_to_scalar(Shader& shader);
bool lower_phis_to_scalar(Shader& shader);
bool lower_flrp(Shader& shader);
bool lower_explicit_io(Shader& shader);
bool lower_idiv_const(Shader& shader);

/// The locations of a fragment shader's input colour.
struct TwoSidedColor {
  std::uint32_t front = 0;
  /// By default the one after all that are in use.
  std::optional<std::uint32_t> back = {};
};
bool lower_two_sided_color(Shader& shader, const std::vector<TwoSidedColor>& colors);

/// The counters at binding N go to a storage buffer at binding `binding_base` + N of `set`.
struct AtomicCounterOptions {
  std::uint32_t set = 0;
  std::uint32_t binding_base = 0;
};
bool lower_atomics(Shader& shader, const AtomicCounterOptions& options = {});

/// Which modifiers the hardware has besides negate, and abs on one or two operands.
struct ModifierOptions {
  bool swizzle = true;
  bool saturate = true;
  bool abs_on_three_operands = true;
  bool on_64_bits = true;
};
bool lower_to_source_mods(Shader& shader, const ModifierOptions& options = {});

struct TexOptions {
  bool projection = true;
  /// Offsets of fetches, gathers and rectangle samples, whose level is known.
  bool offsets = true;
  /// Offsets of other samples, in texels of level 0 or of the explicit level. The result differs
  /// where the sampler picks another level.
  bool sample_offsets = false;
};
bool lower_tex(Shader& shader, const TexOptions& options = {});

struct IndirectOptions {
  /// Besides Function and Private variables.
  bool inputs = false;
  /// An access that could reach more elements than this stays.
  std::uint32_t max_elements = 1024;
};
bool lower_indirect_derefs(Shader& shader, const IndirectOptions& options = {});

}  // namespace nacre
