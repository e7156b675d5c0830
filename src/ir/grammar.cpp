#include "ir/grammar.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "nacre/debug_info.hpp"

namespace nacre {

namespace detail {
const std::uint32_t op_traits[op_count] = {
#include "ir/traits.inc"
};
}  // namespace detail

namespace grammar {
namespace {

struct OpSpelling {
  std::uint32_t name;
  std::uint16_t op;
};
struct KindShape {
  std::uint32_t name;
  std::uint16_t first_enumerant;
  std::uint16_t enumerant_count;
  bool is_mask;
  bool takes_parameters;
};
struct Enumerant {
  std::uint32_t value;
  std::uint32_t name;
  OperandList parameters;
};

}  // namespace

#include "ir/tables.inc"

namespace {

std::string_view pooled_name(std::size_t offset) { return &name_pool[offset]; }

constexpr const KindShape& shape_of(Kind kind) { return kind_shapes[static_cast<unsigned>(kind)]; }

constexpr std::span<const Enumerant> enumerants_of(Kind kind) {
  return {&enumerants[shape_of(kind).first_enumerant], shape_of(kind).enumerant_count};
}

const Enumerant* find_enumerant(Kind kind, std::uint32_t value) {
  const auto all = enumerants_of(kind);
  // Low values are nearly dense, and are the common ones.
  for (std::size_t i = value; i < all.size() && value - i < 3; --i)
    if (all[i].value == value && (i == 0 || all[i - 1].value != value)) return &all[i];
  const auto found = std::ranges::lower_bound(all, value, {}, &Enumerant::value);
  return found != all.end() && found->value == value ? &*found : nullptr;
}

}  // namespace

constinit const std::span<const std::uint16_t> ops_by_opcode = core_ops;

constinit const std::array<std::uint8_t, 64> decoration_literal_counts = [] {
  std::array<std::uint8_t, 64> counts = {};
  counts.fill(255);
  for (const Enumerant& decoration : enumerants_of(Kind::Decoration)) {
    const std::span parameters(&operand_pool[decoration.parameters.first], decoration.parameters.count);
    const bool is_plain = std::ranges::all_of(parameters, [](Operand parameter) {
      const bool is_number = parameter.kind == Kind::Integer ||
                             (parameter.kind > Kind::ExtOpcode && !shape_of(parameter.kind).takes_parameters);
      return is_number && parameter.quantifier == Quantifier::One;
    });
    if (is_plain && decoration.value < counts.size())
      counts.at(decoration.value) = static_cast<std::uint8_t>(parameters.size());
  }
  return counts;
}();

Op glsl_op(std::uint32_t opcode) { return opcode < std::size(glsl_ops) ? Op{glsl_ops[opcode]} : Op::None; }

Op op_named(std::string_view name) {
  const auto spelling = [](const OpSpelling& entry) { return pooled_name(entry.name); };
  const auto* found = std::ranges::lower_bound(op_spellings, name, {}, spelling);
  const bool exists = found != std::end(op_spellings) && spelling(*found) == name;
  return exists && has_trait(Op{found->op}, Trait::Known) ? Op{found->op} : Op::None;
}

std::string_view spirv_name(Op op) { return pooled_name(shape_of(op).name); }

bool is_mask(Kind kind) { return shape_of(kind).is_mask; }
std::string_view kind_name(Kind kind) { return pooled_name(shape_of(kind).name); }

std::string_view enumerant_name(Kind kind, std::uint32_t value) {
  const Enumerant* found = find_enumerant(kind, value);
  return found != nullptr ? pooled_name(found->name) : std::string_view();
}

std::optional<std::uint32_t> enumerant_value(Kind kind, std::string_view name) {
  for (const Enumerant& enumerant : enumerants_of(kind))
    if (pooled_name(enumerant.name) == name) return enumerant.value;
  return std::nullopt;
}

Section section_for(Op op) {
  switch (op) {
    case Op::Capability: return Section::Capabilities;
    case Op::Extension: return Section::Extensions;
    case Op::ExtInstImport: return Section::Imports;
    case Op::MemoryModel:
    case Op::SamplerImageAddressingModeNV: return Section::MemoryModel;
    case Op::EntryPoint: return Section::EntryPoints;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return Section::ExecutionModes;
    case Op::String:
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension: return Section::Sources;
    case Op::ModuleProcessed: return Section::Processes;
    case Op::Function: return Section::Functions;
    default: return Section::Globals;
  }
}

OperandWalk::OperandWalk(Op op) {  // NOLINT(*-member-init): frames are set when pushed
  push(shape_of(op).operands, false);
}

bool OperandWalk::needs_next() const {
  for (std::uint32_t level = 0; level < depth_; ++level)
    if (stack_[level].next->quantifier == Quantifier::One) return true;
  return false;
}

void OperandWalk::consume(Value operand) {
  Frame& frame = stack_[depth_ - 1];
  const Kind kind = frame.next->kind;
  if (frame.next->quantifier != Quantifier::Many && ++frame.next == frame.end) --depth_;

  const auto word = static_cast<std::uint32_t>(operand.bits());
  if (kind == Kind::SpecOpcode) {
    push(shape_of(core_op(word)).operands, false);
  } else if (kind == Kind::ExtOpcode) {
    // Of the sets that shaders use, only this one has operands that are not ids.
    const bool has_literals =
        previous_.is(Op::ExtInstImport) && instruction_set(previous_.arg(0).text()) == InstructionSet::OpenClDebugInfo;
    if (has_literals && word < std::size(opencl_debug_shapes)) {
      depth_ = 0;
      push(opencl_debug_shapes[word], false);
    }
  } else if (shape_of(kind).takes_parameters) {
    if (!is_mask(kind)) push_parameters(kind, word);
    // The lowest bit's parameters come first, so they are pushed last.
    for (std::uint32_t rest = is_mask(kind) ? word : 0; rest != 0; rest ^= std::bit_floor(rest))
      push_parameters(kind, std::bit_floor(rest));
  }
  previous_ = operand;
}

void OperandWalk::push(OperandList list, bool is_parameters) {
  if (list.count == 0 || depth_ == stack_.size()) return;
  const Operand* first = &operand_pool[list.first];
  stack_[depth_++] = {first, first + list.count, is_parameters};
}

void OperandWalk::push_parameters(Kind kind, std::uint32_t value) {
  if (const Enumerant* enumerant = find_enumerant(kind, value)) push(enumerant->parameters, true);
}

}  // namespace grammar

std::string_view name_of(Op op) {
  // The pool holds the name in text right after the name in SPIR-V.
  return grammar::pooled_name(grammar::shape_of(op).name + grammar::spirv_name(op).size() + 1);
}
std::string_view name_of(BuiltIn value) {
  return enumerant_name(grammar::Kind::BuiltIn, static_cast<std::uint32_t>(value));
}
std::string_view name_of(Capability value) {
  return enumerant_name(grammar::Kind::Capability, static_cast<std::uint32_t>(value));
}
std::string_view name_of(ExecutionModel value) {
  return enumerant_name(grammar::Kind::ExecutionModel, static_cast<std::uint32_t>(value));
}
std::string_view name_of(StorageClass value) {
  return enumerant_name(grammar::Kind::StorageClass, static_cast<std::uint32_t>(value));
}

}  // namespace nacre
