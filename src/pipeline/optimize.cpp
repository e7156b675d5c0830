// What -O runs.
#include "nacre/optimize.hpp"

namespace nacre {

Pipeline optimization_pipeline(const OptimizeOptions& options) {
  Pipeline pipeline;
  pipeline.add("inline").add("localize-private-variables");
  pipeline.repeat(Pipeline().add("split-variables").add("simplify").add("remove-dead-code"));
  return pipeline.add(options.trim_interface ? "trim-interface" : "remove-unused-globals");
}

}  // namespace nacre
