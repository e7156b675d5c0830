#pragma once

#include "nacre/pipeline.hpp"
#include "nacre/register_passes.hpp"

namespace nacre {

/// The pass convert-from-ssa alone, with these options.
Pipeline from_ssa_pipeline(const FromSsaOptions& options);

}  // namespace nacre
