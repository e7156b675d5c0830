// The shapes of instructions, from the Khronos grammar. Readers, printers and the validator all
// learn what an operand is from OperandWalk.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "nacre/shader.hpp"

namespace nacre::grammar {

/// Id, Integer, String, SpecOpcode, ExtOpcode, then each of SPIR-V's enumerations.
enum class Kind : std::uint8_t {
#include "ir/kinds.inc"
};
enum class Quantifier : std::uint8_t { One, Optional, Many };

/// How the types of operands and result relate, for the operations that follow a common pattern.
enum class Typing : std::uint8_t {
  Other,
  Signature,  ///< See signatures.hpp.
  IntSame,
  IntAnyWidth,
  IntCompare,
  FloatSame,
  FloatAnyWidth,
  FloatCompare,
  FloatToInt,
  IntToFloat,
  BoolSame,
};

struct Operand {
  Kind kind;
  Quantifier quantifier;
};
struct OperandList {
  std::uint16_t first;
  std::uint16_t count;
};

struct OpShape {
  static constexpr std::uint16_t no_opcode = 0xffff;

  std::uint32_t name;
  std::uint16_t opcode;  ///< In SPIR-V, or in GLSL.std.450.
  OperandList operands;
  /// How many operands, from the first, are single words whose kinds are fixed: 255 for any number.
  std::uint8_t plain_operands;
  std::uint8_t id_mask;  ///< Which of those are ids. The top bit stands for all later ones too.
  std::uint8_t required;
  Typing typing;
};

extern const OpShape shapes[op_count];
inline const OpShape& shape_of(Op op) { return shapes[static_cast<unsigned>(op)]; }

inline bool is_comparison(Op op) {
  return shape_of(op).typing == Typing::IntCompare || shape_of(op).typing == Typing::FloatCompare;
}

extern const std::span<const std::uint16_t> ops_by_opcode;
/// Op::None for an opcode that the grammar lacks.
inline Op core_op(std::uint32_t opcode) { return opcode < ops_by_opcode.size() ? Op{ops_by_opcode[opcode]} : Op::None; }
Op glsl_op(std::uint32_t opcode);
/// By its name in text IR. The names of types start with "type_" here.
Op op_named(std::string_view name);
/// "IAdd" for OpIAdd.
std::string_view spirv_name(Op op);

inline bool is_enum(Kind kind) { return kind > Kind::ExtOpcode; }
bool is_mask(Kind kind);
std::string_view kind_name(Kind kind);
/// Empty for a value that the grammar lacks.
std::string_view enumerant_name(Kind kind, std::uint32_t value);
std::optional<std::uint32_t> enumerant_value(Kind kind, std::string_view name);

/// How many parameters each of the core decorations takes, if they are all plain numbers. Others have 255.
extern const std::array<std::uint8_t, 64> decoration_literal_counts;

/// The section that holds a module-level instruction.
Section section_for(Op op);

/// In the order of their bits.
inline constexpr std::array mark_decorations = {Decoration::RelaxedPrecision, Decoration::NoContraction,
                                                Decoration::NonUniform, Decoration::NoSignedWrap,
                                                Decoration::NoUnsignedWrap};
/// The mark that a decoration stands for, or Mark::None.
inline Mark mark_for(Decoration decoration) {
  for (unsigned bit = 0; bit < mark_decorations.size(); ++bit)
    if (mark_decorations[bit] == decoration) return static_cast<Mark>(1U << bit);
  return Mark::None;
}
/// Calls `visit` with the decoration for each of `marks`.
template <class Visit>
void for_each_mark(Mark marks, Visit&& visit) {
  for (auto rest = static_cast<unsigned>(marks); rest != 0; rest &= rest - 1)
    visit(mark_decorations[std::countr_zero(rest)]);
}

/// Steps through the operands of one instruction. The kind of each may depend on those before it,
/// since enumerants take parameters.
class OperandWalk {
 public:
  explicit OperandWalk(Op op);

  /// Whether another operand may follow.
  bool has_next() const { return depth_ != 0; }
  /// Whether another operand must follow.
  bool needs_next() const;
  Kind next_kind() const { return stack_[depth_ - 1].next->kind; }
  /// Whether the next operand is a parameter of an enumerant.
  bool in_parameters() const { return depth_ != 0 && stack_[depth_ - 1].is_parameters; }
  void consume(Value operand);

 private:
  struct Frame {
    const Operand* next;
    const Operand* end;
    bool is_parameters;
  };

  void push(OperandList list, bool is_parameters);
  void push_parameters(Kind kind, std::uint32_t value);

  std::array<Frame, 40> stack_;  // a mask pushes at most one frame for each bit
  std::uint32_t depth_ = 0;
  Value previous_;
};

}  // namespace nacre::grammar
