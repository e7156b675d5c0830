// The optimiser: -O, and each of its passes alone. A pass returns whether it changed the shader.
// docs/optimizer.md says what each does and what all of them respect.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nacre/pipeline.hpp"
#include "nacre/spec_constants.hpp"

namespace nacre {

struct OptimizeOptions {
  /// Also remove the inputs, outputs, resources and specialisation constants that no code uses.
  bool trim_interface = false;
  /// -Os: inline and unroll only where that makes the module smaller.
  bool minimize_size = false;
  bool strip_debug = false;
  /// Take the resources that an HLSL front end leaves in structs, locals and parameters back to
  /// their declarations. It is an error if one cannot be.
  bool legalize_hlsl = false;
  /// The specialisation constants to freeze. The others stay open.
  std::vector<SpecValue> spec_values = {};
  /// The one entry point to keep.
  std::optional<std::string> entry_point = {};
  /// Passes, or steps of `simplify`, to leave out.
  std::vector<std::string> skip = {};
  /// As in SimplifyOptions.
  bool fast_math = false;

  bool operator==(const OptimizeOptions&) const = default;
};

/// The passes of -O. Throws an Error if `skip` names something that -O does not run.
Pipeline optimization_pipeline(const OptimizeOptions& options = {});
/// Only what the options ask for by name: stripping, specialising, an entry point, trimming.
Pipeline requested_passes(const OptimizeOptions& options);

/// The steps of the forward sweep, which run together in one walk.
struct SimplifyOptions {
  bool promote_variables = true;
  bool fold_constants = true;
  bool propagate_composites = true;
  bool forward_loads = true;
  bool number_values = true;
  bool remove_dead_branches = true;
  bool remove_trivial_phis = true;
  bool apply_rules = true;
  /// Also apply the rules that are true of real numbers but not of floats. docs/rules.md says where.
  bool fast_math = false;
  /// Promote variables that hold images and samplers even where that takes phis, which Vulkan
  /// forbids. check_resources_are_direct() must follow.
  bool promote_handles = false;
};
bool simplify(Shader& shader, const SimplifyOptions& options = {});

struct InlineOptions {
  /// Inline only where the module gets smaller.
  bool only_to_shrink = false;
  /// Inline each function that takes or returns an image or sampler, even against DontInline.
  bool force_handles = false;
};
/// Also removes the functions that nothing reaches.
bool inline_functions(Shader& shader, const InlineOptions& options = {});

bool localize_private_variables(Shader& shader);
bool pass_arguments_by_value(Shader& shader);
bool split_variables(Shader& shader);
bool propagate_array_copies(Shader& shader);
bool remove_dead_code(Shader& shader);

struct UnrollOptions {
  /// Ignore hints and local arrays, and unroll only where the code gets smaller.
  bool only_to_shrink = false;
};
bool unroll_loops(Shader& shader, const UnrollOptions& options = {});
bool hoist_loop_invariants(Shader& shader);
bool hoist_shared_code(Shader& shader);
bool convert_ifs(Shader& shader);
bool merge_ifs(Shader& shader);

/// Names, source text, lines and the debug information sets. DebugPrintf stays.
bool strip_debug(Shader& shader);
/// Every instruction of a NonSemantic set.
bool strip_nonsemantic(Shader& shader);
/// Throws an Error that shows the first image or sampler which is not loaded from its declaration.
void check_resources_are_direct(const Shader& shader);

/// Functions, types, constants and the variables that are no part of the interface.
bool remove_unused_globals(Shader& shader);
/// As remove_unused_globals(), and the unused parts of the interface too.
bool trim_interface(Shader& shader);

}  // namespace nacre
