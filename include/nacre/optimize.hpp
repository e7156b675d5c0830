// The optimiser: -O, and each of its passes alone. A pass returns whether it changed the shader.
#pragma once

#include "nacre/pipeline.hpp"

namespace nacre {

struct OptimizeOptions {
  /// Also remove the inputs, outputs, resources and specialisation constants that no code uses.
  bool trim_interface = false;
};

/// The passes of -O.
Pipeline optimization_pipeline(const OptimizeOptions& options = {});

}  // namespace nacre
