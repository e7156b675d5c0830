#include "nacre/spirv.hpp"
#include "spirv/function_writer.hpp"
#include "spirv/legal_exits.hpp"
#include "support/message.hpp"

namespace nacre {
namespace spirv {
namespace {

std::vector<std::uint32_t> write_legal(const Shader& shader) {
  Encoder encoder(shader);
  encoder.write_declarations();
  FunctionWriter writer(shader, encoder);
  for (const bool has_body : {false, true})  // imported functions must come first
    for (const Function function : shader.functions())
      if (function.has_body() == has_body) writer.write(function);
  for (const Inst inst : shader.section(Section::Trailer)) encoder.write_instruction(encoder.code, inst);
  return encoder.finish();
}

// What SPIR-V cannot express is rewritten in a copy, so that writing is no edit.
std::vector<std::uint32_t> write_module(const Shader& shader) {
  if (!shader.entry_points().first() && !shader.has_capability(Capability::Linkage))
    throw Error("SPIR-V needs an entry point, or the Linkage capability for a library of functions");
  std::optional<Shader> copy;
  for (const Function function : shader.functions()) {
    if (!has_illegal_exits(function)) continue;
    if (!copy) copy.emplace(shader);
    legalize_exits(Function(copy->at(function.id())));
  }
  return write_legal(copy ? *copy : shader);
}

}  // namespace
}  // namespace spirv

Result<std::vector<std::uint32_t>> write_spirv(const Shader& shader) {
  return capture_errors([&] { return spirv::write_module(shader); });
}

}  // namespace nacre
