#include "nacre/specialize.hpp"
#include "nacre/spirv.hpp"
#include "opt/variant_copier.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

// Reading an operand points it past whatever has been replaced. After this, reading writes nothing.
void resolve_forwarding(const Shader& shader) {
  for (Id id = 0; id < shader.id_bound(); ++id)
    for ([[maybe_unused]] const Value arg : shader.at(id).args()) continue;
}

}  // namespace

Result<PreparedShader> PreparedShader::prepare(Shader shader, const OptimizeOptions& options) {
  return capture_errors([&] {
    // A variant may name any constant, so names and unused constants stay until then.
    OptimizeOptions open = options;
    open.strip_debug = false;
    open.trim_interface = false;
    optimization_pipeline(open).run(shader).value();

    OptimizeOptions finish = options;
    finish.spec_values.clear();
    finish.entry_point.reset();
    Shader compact = opt::copy_variant(shader, {});  // leaves out what the passes erased
    resolve_forwarding(compact);
    return PreparedShader(std::move(compact), optimization_pipeline(finish));
  });
}

Result<Shader> PreparedShader::variant(const std::vector<SpecValue>& values) const {
  return capture_errors([&] {
    Shader shader = opt::copy_variant(shader_, values);
    finish_.run(shader).value();
    return shader;
  });
}

Result<std::vector<std::uint32_t>> PreparedShader::variant_spirv(const std::vector<SpecValue>& values) const {
  Result<Shader> shader = variant(values);
  if (!shader) return shader.error();
  return write_spirv(std::move(*shader));
}

}  // namespace nacre
