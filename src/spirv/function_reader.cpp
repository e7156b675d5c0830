#include "spirv/function_reader.hpp"

#include <algorithm>
#include <vector>

#include "ir/typing.hpp"
#include "nacre/builder.hpp"
#include "support/message.hpp"

namespace nacre::spirv {
namespace {

// The set and the instruction's number included.
constexpr std::uint32_t most_scope_operands = 4;
constexpr std::uint32_t most_line_operands = 7;

// No phi may carry a pointer or an image, so these are made again where they are used.
bool can_be_rebuilt(Value value) {
  if (!value.type().holds_handle()) return false;
  if (!value.is(Op::Load)) return value.has(Trait::Pure) && !value.has(Trait::Convergent);
  return value.arg(0).type().storage_class() == StorageClass::UniformConstant;
}

}  // namespace

const std::uint32_t* FunctionReader::declare(Words start, Value location) {
  in_.require_words(start, 5);
  const Function function = in_.shader.add_function(in_.type(start, start[1]));
  if (start[3] != 0) function.add_arg(in_.shader.literal(start[3]));
  function.set_location(location);
  in_.define_annotated(start, start[2], function, Scopes::hidden);

  if (blocks_.empty()) blocks_.push_back({});
  const BlockIndex entry = blocks_.size();
  Block* open = nullptr;
  for (const std::uint32_t* at = start.end(); at != in_.end();) {
    const Words inst = open != nullptr ? in_.next_structural(at) : in_.instruction_at(at);
    at = inst.end();
    if (open != nullptr) {
      if (inst.op == Op::Phi) {
        open->phis_end = at;
      } else if (inst.op == Op::SelectionMerge || inst.op == Op::LoopMerge) {
        in_.require_words(inst, inst.op == Op::LoopMerge ? 4 : 3);
        open->merge = inst;
      } else if (inst.op == Op::Label || inst.op == Op::FunctionEnd) {
        in_.fail(inst, "the block before it has no terminator");
      } else if (inst.op == Op::Branch || inst.op == Op::BranchConditional ||
                 has_trait(inst.op, Trait::Terminator, Trait::Construct)) {
        std::exchange(open, nullptr)->terminator = inst;
      }
    } else if (inst.op == Op::Label) {
      in_.require_words(inst, 2);
      if (std::exchange(in_.entry(inst, inst[1]).block, blocks_.size()) != 0)
        in_.fail(inst, "the label is defined twice");
      in_.entry(inst, inst[1]).has_no_value = true;
      open = blocks_.extend(1);
      *open = {.label = inst,
               .phis_end = at,
               .merge = {},
               .terminator = {},
               .function = function,
               .role = 0,
               .in_arm_of = no_block,
               .is_read = false,
               .phi_source = 0};
    } else if (inst.op == Op::FunctionParameter && blocks_.size() == entry) {
      add_parameter(function, inst);
    } else if (inst.op == Op::FunctionEnd) {
      if (blocks_.size() != entry) bodies_.push_back({function, entry});
      return at;
    } else if (inst.op != Op::Line && inst.op != Op::NoLine && inst.op != Op::ExtInst) {
      in_.fail(inst, "it is in a function but outside its blocks");
    }
  }
  in_.fail(start, "the module is truncated: this function has no end");
}

void FunctionReader::add_parameter(Function function, Words inst) {
  in_.require_words(inst, 3);
  const Value param = function.add_param(in_.type(inst, inst[1]));
  in_.define_annotated(inst, inst[2], param, Scopes::hidden);
}

void FunctionReader::read_bodies() {
  for (const Body& body : bodies_) {
    region_ = body.function.body();
    scopes_.open(0, region_);
    for (const Value param : body.function.params()) scopes_.define_phi(param);
    read_region(body.entry);
    scopes_.close();
  }
}

[[gnu::always_inline]] inline void FunctionReader::read_operation(Words inst, Op op, std::uint32_t first_operand) {
  in_.require_words(inst, first_operand);
  const bool is_typed = first_operand > 2;
  const Type type = is_typed ? in_.type(inst, inst[1]) : Type();
  const Inst added = in_.decode_into(region_, inst, op, type, inst.begin + first_operand, user());
  // Arrays that differed only by id are now one type, and a logical copy must change the type.
  if (is_typed && op == Op::CopyLogical && added.arg(0).type() == type) added.rewrite(Op::CopyObject, {added.arg(0)});
  if (first_operand > 1) in_.define_annotated(inst, inst[is_typed ? 2 : 1], added, scopes_.current());
  if (location_) added.set_location(location_);
  if (const char* fault = find_type_fault(added)) in_.fail(inst, fault);
}

void FunctionReader::read_instructions(BlockIndex block) {
  const Block& source = blocks_[block];
  if (std::exchange(blocks_[block].is_read, true))
    in_.fail(source.label, "control flow is not structured: the block is reached from more than one construct");
  location_parts_ = {};
  location_ = {};
  for (const std::uint32_t *at = source.label.end(), *end = source.terminator.begin; at != end;) {
    const Words inst{at, grammar::core_op(opcode_of(*at))};
    at = inst.end();
    if (has_trait(inst.op, Trait::Internal, Trait::Header, Trait::Type, Trait::Constant) || inst.op == Op::ExtInst) {
      if (inst.begin != source.merge.begin) read_special(inst);
    } else if (has_trait(inst.op, Trait::Typed)) {
      read_operation(inst, inst.op, 3);
    } else {
      read_operation(inst, inst.op, has_trait(inst.op, Trait::Result) ? 2 : 1);
    }
  }
}

void FunctionReader::read_special(Words inst) {
  if (inst.op == Op::ExtInst) {
    read_extended(inst);
  } else if (inst.op == Op::Undef) {
    in_.require_words(inst, 3);
    in_.define(inst, inst[2], in_.shader.undef(in_.type(inst, inst[1])));
  } else if (inst.op == Op::Line || inst.op == Op::NoLine) {
    location_parts_.line = in_.decode_line(inst);
    location_ = make_location(in_.shader, location_parts_);
  } else if (inst.op != Op::Phi && inst.op != Op::Nop) {
    in_.fail(inst, "it cannot stand in a block");
  }
}

bool FunctionReader::is_glsl(Words inst) const {
  return inst.op == Op::ExtInst && std::ranges::find(glsl_sets_, inst[3]) != glsl_sets_.end();
}

void FunctionReader::read_extended(Words inst) {
  in_.require_words(inst, 5);
  if (is_glsl(inst)) {
    const Op op = grammar::glsl_op(inst[4]);
    if (op == Op::None) in_.fail(inst, concat("GLSL.std.450 has no instruction ", inst[4]));
    return read_operation(inst, op, 5);
  }
  const Type type = in_.type(inst, inst[1]);
  in_.decode_operands(inst, Op::ExtInst, inst.begin + 3, user());
  const Inst added = in_.shader.make(Op::ExtInst, type, in_.args);
  if (update_location(inst, added)) return in_.define(inst, inst[2], added, Scopes::hidden);
  in_.define_annotated(inst, inst[2], append(inst, added), is_debug_info(added) ? Scopes::hidden : scopes_.current());
}

void FunctionReader::read_final_instruction(Words inst) {
  in_.decode_operands(inst, inst.op, inst.begin + 1, user());
  append(inst, in_.shader.make(inst.op, {}, in_.args));
}

bool FunctionReader::update_location(Words inst, Inst marker) {
  const DebugOp kind = debug_op(marker);
  const bool is_scope = kind == DebugOp::Scope || kind == DebugOp::NoScope;
  if (!is_scope && kind != DebugOp::Line && kind != DebugOp::NoLine) return false;
  // Non-semantic instructions may have more operands than their set gives a meaning to.
  in_.args.truncate(std::min(in_.args.size(), is_scope ? most_scope_operands : most_line_operands));
  const bool ends = kind == DebugOp::NoScope || kind == DebugOp::NoLine;
  const Value part = ends ? Value() : in_.shader.intern(Op::ExtInst, marker.type(), in_.args);
  if (const char* fault = find_location_fault(part)) in_.fail(inst, fault);
  (is_scope ? location_parts_.scope : location_parts_.debug_line) = part;
  location_ = make_location(in_.shader, location_parts_);
  return true;
}

Inst FunctionReader::append(Words source, Inst inst) {
  if (location_) inst.set_location(location_);
  inst.move_to({region_, {}});
  if (const char* fault = find_type_fault(inst)) in_.fail(source, fault);
  return inst;
}

// Many values times many exits would take phis out of all proportion to the module. Past a budget,
// values leave their scope in variables.
Value FunctionReader::carry(Value value, Cursor use, std::uint32_t time) {
  constexpr std::size_t least_budget = 1U << 14U;
  const auto words = static_cast<std::size_t>(in_.end() - in_.first_instruction());
  const Type type = value.type();
  const bool spills = scopes_.carried_operands() > least_budget + words && scopes_.has_left_scope(value, time) &&
                      value.function() == region_.function() && type.width() != 0 && !type.holds_narrow() &&
                      !value.has(Mark::NonUniform);
  if (!spills) return scopes_.visible_at(value, time);
  Builder builder(Cursor::at_start(region_.function().body()));
  Value& variable = spills_[value];
  if (!variable) {
    variable = builder.variable(type);
    const Value before = value.is(Op::Phi) ? value.owner() : value;
    builder.cursor() = before.is(Op::Region) ? Cursor::at_start(Region(before)) : Cursor::after(before);
    builder.store(variable, value);
  }
  builder.cursor() = use;
  return builder.load(variable);
}

Value FunctionReader::use_from_elsewhere(Words inst, std::uint32_t id) {
  const Decoder::Entry entry = in_.entry(inst, id);
  // Where an id has no value, any will do for a user that changes no result.
  if ((entry.has_no_value || is_local_debug_info(entry.node)) && in_.set_of(inst) != InstructionSet::Semantic)
    return in_.shader.u32(0);
  if (is_local_debug_info(entry.node)) in_.fail(inst, debug_result_fault);
  if (entry.node.is(Op::Function) && may_name_function(inst.op) && !is_glsl(inst)) return entry.node;
  return bring_into_scope(inst, in_.value(inst, id), 0);
}

Value FunctionReader::bring_into_scope(Words inst, Value value, unsigned depth) {
  constexpr unsigned longest_rebuilt_chain = 16;
  if (scopes_.is_open(value)) return value;
  if (depth < longest_rebuilt_chain && can_be_rebuilt(value) && value.function() == region_.function()) {
    std::vector<Value> args;
    for (const Value arg : value.args()) args.push_back(bring_into_scope(inst, arg, depth + 1));
    const Inst copy = in_.shader.make(value.op(), value.type(), args);
    copy.set_marks(value.marks());
    copy.set_notes(value.first_note());
    return append(inst, copy);
  }
  const Value carried = carry(value, {region_, {}}, in_.shader.id_bound());
  if (!carried) in_.fail(inst, "it uses a value whose definition does not dominate it");
  return carried;
}

}  // namespace nacre::spirv
