#include "spirv/function_reader.hpp"

#include <algorithm>
#include <vector>

#include "ir/typing.hpp"
#include "support/message.hpp"

namespace nacre::spirv {
namespace {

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
  in_.annotate(start, start[2], function);
  in_.define(start, start[2], function);
  scopes_.hide(function);

  if (blocks_.empty()) blocks_.push_back({});
  const BlockIndex entry = blocks_.size();
  Block* open = nullptr;
  for (const std::uint32_t* at = start.end(); at != in_.end();) {
    const Words inst = in_.instruction_at(at);
    at = inst.end();
    if (open != nullptr) {
      if (!has_trait(inst.op, Trait::Internal, Trait::Terminator, Trait::Construct)) continue;
      if (inst.op == Op::Phi) {
        open->phis_end = at;
      } else if (inst.op == Op::SelectionMerge || inst.op == Op::LoopMerge) {
        in_.require_words(inst, inst.op == Op::LoopMerge ? 4 : 3);
        open->merge = inst;
      } else if (inst.op == Op::Label || inst.op == Op::FunctionEnd) {
        in_.fail(inst, "the block before it has no terminator");
      } else if (inst.op == Op::Branch || inst.op == Op::BranchConditional || !has_trait(inst.op, Trait::Internal)) {
        std::exchange(open, nullptr)->terminator = inst;
      }
    } else if (inst.op == Op::Label) {
      in_.require_words(inst, 2);
      if (std::exchange(in_.entry(inst, inst[1]).block, blocks_.size()) != 0)
        in_.fail(inst, "the label is defined twice");
      open = blocks_.extend(1);
      *open = {};
      open->label = inst;
      open->phis_end = at;
      open->function = function;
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
  in_.annotate(inst, inst[2], param);
  in_.define(inst, inst[2], param);
  scopes_.hide(param);
}

void FunctionReader::read_bodies() {
  for (const Body& body : bodies_) {
    region_ = body.function.body();
    scopes_.open(0);
    for (const Value param : body.function.params()) scopes_.define(param);
    read_region(body.entry);
    scopes_.close();
  }
}

void FunctionReader::read_instructions(BlockIndex block) {
  const Block& source = blocks_[block];
  if (std::exchange(blocks_[block].is_read, true))
    in_.fail(source.label, "control flow is not structured: the block is reached from more than one construct");
  location_parts_ = {};
  location_ = {};
  for (const std::uint32_t* at = source.label.end(); at != source.terminator.begin;) {
    const Words inst{at, grammar::core_op(opcode_of(*at))};
    at = inst.end();
    if (!has_trait(inst.op, Trait::Internal, Trait::Header, Trait::Type, Trait::Constant)) {
      read_instruction(inst);
    } else if (inst.op == Op::Undef) {
      in_.require_words(inst, 3);
      in_.define(inst, inst[2], in_.shader.undef(in_.type(inst, inst[1])));
    } else if (inst.op == Op::Line || inst.op == Op::NoLine) {
      location_parts_.line = in_.decode_line(inst);
      location_ = make_location(in_.shader, location_parts_);
    } else if (inst.op != Op::Phi && inst.op != Op::Nop && inst.begin != source.merge.begin) {
      in_.fail(inst, "it cannot stand in a block");
    }
  }
}

void FunctionReader::read_instruction(Words inst) {
  Op op = inst.op;
  const bool is_typed = has_trait(op, Trait::Typed);
  const bool has_result = has_trait(op, Trait::Result);
  const std::uint32_t result_at = is_typed ? 2 : 1;
  std::uint32_t first = has_result ? result_at + 1 : 1;
  in_.require_words(inst, op == Op::ExtInst ? 5 : first);
  const Type type = is_typed ? in_.type(inst, inst[1]) : Type();
  if (op == Op::ExtInst && std::ranges::find(glsl_sets_, inst[3]) != glsl_sets_.end()) {
    op = grammar::glsl_op(inst[4]);
    if (op == Op::None) in_.fail(inst, concat("GLSL.std.450 has no instruction ", inst[4]));
    first = 5;
  }
  in_.decode_operands(inst, op, inst.begin + first, [&](std::uint32_t id) { return use(inst, id); });
  // Arrays that differed only by id are now one type, and a logical copy must change the type.
  if (op == Op::CopyLogical && in_.args[0].type() == type) op = Op::CopyObject;

  const Inst added = in_.shader.make(op, type, in_.args);
  if (op == Op::ExtInst && update_location(inst, added)) return;
  if (has_result) {
    in_.annotate(inst, inst[result_at], added);
    in_.define(inst, inst[result_at], added);
  }
  append(inst, added);
}

bool FunctionReader::update_location(Words inst, Inst marker) {
  const DebugOp kind = debug_op(marker);
  const bool is_scope = kind == DebugOp::Scope || kind == DebugOp::NoScope;
  if (!is_scope && kind != DebugOp::Line && kind != DebugOp::NoLine) return false;
  if (const char* fault = find_location_fault(marker)) in_.fail(inst, fault);
  const bool ends = kind == DebugOp::NoScope || kind == DebugOp::NoLine;
  (is_scope ? location_parts_.scope : location_parts_.debug_line) =
      ends ? Value() : in_.shader.intern(Op::ExtInst, marker.type(), in_.args);
  location_ = make_location(in_.shader, location_parts_);
  return true;
}

Inst FunctionReader::append(Words source, Inst inst) {
  if (location_) inst.set_location(location_);
  inst.move_to({region_, {}});
  scopes_.define(inst);
  if (const char* fault = find_type_fault(inst)) in_.fail(source, fault);
  return inst;
}

Value FunctionReader::use_out_of_scope(Words inst, Value value, unsigned depth) {
  constexpr unsigned longest_rebuilt_chain = 16;
  if (value.is(Op::Function) && may_name_function(inst.op)) return value;
  if (depth < longest_rebuilt_chain && can_be_rebuilt(value) && value.function() == region_.function()) {
    std::vector<Value> args;
    for (const Value arg : value.args())
      args.push_back(scopes_.is_open(arg) ? arg : use_out_of_scope(inst, arg, depth + 1));
    const Inst copy = in_.shader.make(value.op(), value.type(), args);
    copy.set_marks(value.marks());
    copy.set_notes(value.first_note());
    return append(inst, copy);
  }
  const Value carried = scopes_.visible_at(value, in_.shader.id_bound());
  if (!carried) in_.fail(inst, "it uses a value whose definition does not dominate it");
  return carried;
}

}  // namespace nacre::spirv
