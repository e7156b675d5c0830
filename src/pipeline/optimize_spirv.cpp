#include "nacre/nacre.hpp"
#include "nacre/spirv.hpp"
#include "support/message.hpp"

namespace nacre {

Result<std::vector<std::uint32_t>> optimize_spirv(std::span<const std::uint32_t> words,
                                                  const OptimizeOptions& options) {
  return capture_errors([&] {
    Shader shader = read_spirv(words).value();
    // Making the pipeline takes a tenth of a small shader's time. It is never freed, so that a thread
    // may still use it while the program ends.
    static const Pipeline& plain = *new Pipeline(optimization_pipeline());
    (options == OptimizeOptions() ? plain.run(shader) : optimization_pipeline(options).run(shader)).value();
    return write_spirv(std::move(shader)).value();
  });
}

}  // namespace nacre
