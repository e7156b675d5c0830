#include "nacre/nacre.hpp"
#include "nacre/spirv.hpp"
#include "support/message.hpp"

namespace nacre {

Result<std::vector<std::uint32_t>> optimize_spirv(std::span<const std::uint32_t> words,
                                                  const OptimizeOptions& options) {
  return capture_errors([&] {
    Shader shader = read_spirv(words).value();
    optimization_pipeline(options).run(shader).value();
    return write_spirv(shader).value();
  });
}

}  // namespace nacre
