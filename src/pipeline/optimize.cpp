#include "nacre/optimize.hpp"

namespace nacre {

Pipeline optimization_pipeline(const OptimizeOptions& /*options*/) { return {}; }

}  // namespace nacre
