#include "nacre/spirv.hpp"
#include "spirv/function_writer.hpp"
#include "spirv/legal_exits.hpp"
#include "spirv/register_variables.hpp"
#include "support/message.hpp"

namespace nacre {
namespace spirv {
namespace {

std::vector<std::uint32_t> write_legal(const Shader& shader, const WriteOptions& options) {
  Encoder encoder(shader);
  encoder.write_declarations();
  FunctionWriter writer(shader, encoder, options.phis == Phis::LoopClosed);
  for (const bool has_body : {false, true})  // imported functions must come first
    for (const Function function : shader.functions())
      if (function.has_body() == has_body) writer.write(function);
  for (const Inst inst : shader.section(Section::Trailer)) encoder.write_instruction(encoder.code, inst);
  return encoder.finish();
}

// What SPIR-V cannot express is rewritten in a copy, so that writing is no edit. `spare` is the shader itself,
// if it may be changed.
std::vector<std::uint32_t> write_module(const Shader& shader, Shader* spare, const WriteOptions& options) {
  if (!shader.entry_points().first() && !shader.has_capability(Capability::Linkage))
    throw Error("SPIR-V needs an entry point, or the Linkage capability for a library of functions");
  std::optional<Shader> copy;
  const auto editable = [&]() -> Shader& { return spare != nullptr ? *spare : *(spare = &copy.emplace(shader)); };
  for (const Function function : shader.functions()) {
    if (has_illegal_exits(function)) legalize_exits(Function(editable().at(function.id())));
    if (options.phis == Phis::None ||
        (shader.may_have(Op::Register, Op::UniformRegister) && is_in_register_form(function)))
      replace_legal_phis_with_registers(Function(editable().at(function.id())));
  }
  if ((spare != nullptr ? *spare : shader).may_have(Op::Register, Op::UniformRegister))
    replace_registers_with_variables(editable());
  return write_legal(spare != nullptr ? *spare : shader, options);
}

}  // namespace
}  // namespace spirv

Result<std::vector<std::uint32_t>> write_spirv(const Shader& shader, const WriteOptions& options) {
  return capture_errors([&] { return spirv::write_module(shader, nullptr, options); });
}

// NOLINTNEXTLINE(*-rvalue-reference-param-not-moved): it is edited in place
Result<std::vector<std::uint32_t>> write_spirv(Shader&& shader, const WriteOptions& options) {
  return capture_errors([&] { return spirv::write_module(shader, &shader, options); });
}

}  // namespace nacre
