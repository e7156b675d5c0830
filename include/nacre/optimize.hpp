// The optimiser: -O, and each of its passes alone. A pass returns whether it changed the shader.
// docs/optimizer.md says what each does and what all of them respect.
#pragma once

#include "nacre/pipeline.hpp"

namespace nacre {

struct OptimizeOptions {
  /// Also remove the inputs, outputs, resources and specialisation constants that no code uses.
  bool trim_interface = false;
};

/// The passes of -O.
Pipeline optimization_pipeline(const OptimizeOptions& options = {});

/// The steps of the forward sweep, which run together in one walk.
struct SimplifyOptions {
  bool promote_variables = true;
  bool fold_constants = true;
  bool propagate_composites = true;
  bool forward_loads = true;
  bool number_values = true;
  bool remove_dead_branches = true;
  bool remove_trivial_phis = true;
};
bool simplify(Shader& shader, const SimplifyOptions& options = {});

struct InlineOptions {
  /// Inline only where the module gets smaller.
  bool only_to_shrink = false;
};
/// Also removes the functions that nothing reaches.
bool inline_functions(Shader& shader, const InlineOptions& options = {});

bool localize_private_variables(Shader& shader);
bool split_variables(Shader& shader);
bool remove_dead_code(Shader& shader);
/// Functions, types, constants and the variables that are no part of the interface.
bool remove_unused_globals(Shader& shader);
/// As remove_unused_globals(), and the unused parts of the interface too.
bool trim_interface(Shader& shader);

}  // namespace nacre
