#include "pipeline/builtin_passes.hpp"

namespace nacre {

std::span<const Pass> optimization_passes() { return {}; }

}  // namespace nacre
