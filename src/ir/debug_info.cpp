#include "nacre/debug_info.hpp"

namespace nacre {
namespace {

std::string_view string_of(Value value) { return value.is(Op::String) ? value.arg(0).text() : std::string_view(); }

std::uint32_t number_of(Value value) { return value.is(Op::Constant) ? static_cast<std::uint32_t>(value.bits()) : 0; }

}  // namespace

InstructionSet instruction_set(std::string_view import_name) {
  if (import_name.starts_with("NonSemantic.Shader.DebugInfo.")) return InstructionSet::ShaderDebugInfo;
  if (import_name.starts_with("NonSemantic.")) return InstructionSet::NonSemantic;
  return import_name == "OpenCL.DebugInfo.100" ? InstructionSet::OpenClDebugInfo : InstructionSet::Semantic;
}

InstructionSet instruction_set(Inst inst) {
  const bool is_extended = inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR) && inst.arg(0).is(Op::ExtInstImport);
  return is_extended ? instruction_set(inst.arg(0).arg(0).text()) : InstructionSet::Semantic;
}

DebugOp debug_op_of_ext_inst(Inst inst) {
  const InstructionSet set = instruction_set(inst);
  const bool is_debug = set == InstructionSet::ShaderDebugInfo || set == InstructionSet::OpenClDebugInfo;
  return is_debug ? inst.literal<DebugOp>(1) : DebugOp::NotDebugInfo;
}

bool has_debug_info(const Shader& shader) {
  for (const Inst import : shader.section(Section::Imports)) {
    const InstructionSet set = instruction_set(import.arg(0).text());
    if (set == InstructionSet::ShaderDebugInfo || set == InstructionSet::OpenClDebugInfo) return true;
  }
  return false;
}

// A DebugValue of what is gone says so, or a debugger would go on showing the value before it.
void forget_erased_operands(Inst inst) {
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i) {
    if (!inst.arg(i).is(Op::Erased)) continue;
    const Type type = inst.arg(i).type();
    if (debug_op(inst) != DebugOp::Value || !type || type.holds_handle() || type.holds_narrow()) return inst.erase();
    inst.set_arg(i, inst.shader().undef(type));
  }
}

LocationParts location_parts(Value location) {
  if (!location) return {};
  return {.line = location.arg(0), .scope = location.arg(1), .debug_line = location.arg(2)};
}

Value make_location(const Shader& shader, const LocationParts& parts) {
  if (!parts.line && !parts.scope && !parts.debug_line) return {};
  return shader.intern(Op::Location, {}, {parts.line, parts.scope, parts.debug_line});
}

SourceLine source_line(Inst inst) {
  const LocationParts parts = location_parts(inst.location());
  if (parts.line) return {string_of(parts.line.arg(0)), parts.line.literal(1), parts.line.literal(2)};
  // DebugLine: set, number, DebugSource, first line, last line, first column, last column.
  if (!parts.debug_line || parts.debug_line.arg_count() < 6) return {};
  const Value source = parts.debug_line.arg(2);
  return {source.arg_count() > 2 ? string_of(source.arg(2)) : std::string_view(), number_of(parts.debug_line.arg(3)),
          number_of(parts.debug_line.arg(5))};
}

}  // namespace nacre
