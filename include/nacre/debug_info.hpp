// Source locations and the extended instruction sets that carry debug information.
//
// OpLine, DebugLine and DebugScope are not instructions in the IR. Each instruction has a Location
// that holds those in force for it, so they follow it through every move and copy.
#pragma once

#include <cstdint>
#include <string_view>

#include "nacre/shader.hpp"

namespace nacre {

enum class InstructionSet : std::uint8_t {
  Semantic,     ///< Any set whose instructions may do something.
  NonSemantic,  ///< Its instructions change no result, as with DebugPrintf.
  ShaderDebugInfo,
  OpenClDebugInfo,
};
InstructionSet instruction_set(std::string_view import_name);
/// The set of an ExtInst. Any other instruction is Semantic.
InstructionSet instruction_set(Inst inst);

/// The instructions of the debug information sets that Nacre acts on, by their numbers there.
enum class DebugOp : std::uint32_t {
  InfoNone = 0,
  GlobalVariable = 18,
  Function = 20,
  Scope = 23,
  NoScope = 24,
  InlinedAt = 25,
  Declare = 28,
  Value = 29,
  Source = 35,
  FunctionDefinition = 101,
  SourceContinued = 102,
  Line = 103,
  NoLine = 104,
  NotDebugInfo = 0xffffffff,
};
DebugOp debug_op_of_ext_inst(Inst inst);
inline DebugOp debug_op(Inst inst) {
  return inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR) ? debug_op_of_ext_inst(inst) : DebugOp::NotDebugInfo;
}
/// Debug information describes values but does not use them: it never keeps one alive.
inline bool is_debug_info(Inst inst) { return debug_op(inst) != DebugOp::NotDebugInfo; }
/// Whether the shader imports a set of debug instructions.
bool has_debug_info(const Shader& shader);
/// Mends or erases a debug instruction in a function, after values that it names have been erased.
void forget_erased_operands(Inst inst);

/// The parts of a Location. Each is an interned instruction, or no value.
struct LocationParts {
  Value line;        ///< Line: file, line, column.
  Value scope;       ///< ExtInst DebugScope.
  Value debug_line;  ///< ExtInst DebugLine.
};
LocationParts location_parts(Value location);
/// No value if all parts are absent.
Value make_location(const Shader& shader, const LocationParts& parts);

struct SourceLine {
  std::string_view file;
  std::uint32_t line = 0;  ///< 0 if the module does not say.
  std::uint32_t column = 0;
};
SourceLine source_line(Inst inst);

}  // namespace nacre
