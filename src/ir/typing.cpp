// The checks are not inlined, so that the switches which choose one need no frame and only jump.
#include "ir/typing.hpp"

#include <algorithm>
#include <set>

#include "ir/grammar.hpp"
#include "ir/image_rules.hpp"
#include "ir/register_rules.hpp"
#include "ir/signatures.hpp"

namespace nacre {
namespace {

using grammar::Typing;

constexpr const char* kernel_fault = "this is an OpenCL kernel, and Nacre reads only Vulkan and OpenGL shaders";

Type component_of(Type type) { return type.is_vector() || type.is_cooperative() ? Type(type.arg(0)) : type; }

bool same_lanes(Type a, Type b) { return a.lanes() == b.lanes() || a.is_cooperative() || b.is_cooperative(); }

[[gnu::noinline]] const char* check_lanewise(Inst inst, Op result_kind, Op operand_kind) {
  const Type result = inst.type();
  if (!component_of(result).is(result_kind)) return "the result's type does not suit the operation";
  for (const Value arg : inst.args()) {
    const Type type = arg.type();
    if (!component_of(type).is(operand_kind)) return "an operand's type does not suit the operation";
    if (!same_lanes(type, result)) return "an operand and the result differ in their number of lanes";
  }
  return nullptr;
}

[[gnu::noinline]] const char* check_widths(Inst inst, Op result_kind, Op operand_kind, Type model) {
  if (const char* fault = check_lanewise(inst, result_kind, operand_kind)) return fault;
  for (const Value arg : inst.args())
    if (arg.type() != model && component_of(arg.type()).width() != component_of(model).width())
      return "the operands' widths do not match";
  return nullptr;
}

[[gnu::noinline]] const char* check_same(Inst inst, Op kind) {
  const Type result = inst.type();
  for (const Value arg : inst.args()) {
    if (arg.type() == result) continue;
    return kind == Op::TypeInt ? check_widths(inst, kind, kind, result) : "an operand's type is not the result's";
  }
  return unless(component_of(result).is(kind), "the result's type does not suit the operation");
}

// The part that the literal indices from operand `first` on select, or no type.
Type part_at(Inst inst, Type whole, std::uint32_t first) {
  for (const Value index : inst.args(first)) {
    const std::uint32_t length = whole.length();
    if (length != 0 && index.bits() >= length) return {};
    whole = whole.element(index.bits());
  }
  return whole;
}

[[gnu::noinline]] const char* check_parts(Inst inst) {
  const Type type = inst.type();
  if (type.is_vector() && inst.is(Op::CompositeConstruct)) {
    std::uint32_t lanes = 0;
    for (const Value part : inst.args()) {
      if (component_of(part.type()) != type.element()) return "a part's type does not match the vector's";
      lanes += part.type().lanes();
    }
    return unless(lanes == type.lanes(), "the parts do not add up to the vector's size");
  }
  const bool is_counted = type.length() != 0 || type.is_struct();
  if (is_counted ? inst.arg_count() != type.length() : !type.element()) return "the number of parts is wrong";
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i)
    if (inst.arg(i).type() != type.element(i)) return "a part's type does not match the composite's";
  return nullptr;
}

[[gnu::noinline]] const char* check_shuffle(Inst inst) {
  const Type type = inst.type();
  const Type first = inst.arg(0).type();
  const Type second = inst.arg(1).type();
  if (type.is_cooperative() || first.is_cooperative() || second.is_cooperative()) return nullptr;
  if (!type.is_vector() || !first.is_vector() || !second.is_vector() || first.element() != type.element() ||
      second.element() != type.element())
    return "a shuffle takes and gives vectors of one scalar type";
  for (const Value lane : inst.args(2))
    if (lane.bits() >= first.lanes() + second.lanes() && lane.bits() != undefined_lane) return "a lane is out of range";
  return unless(inst.arg_count() == 2 + type.lanes(), "the number of lanes is not the result's");
}

[[gnu::noinline]] const char* check_access_chain(Inst inst) {
  const Type base = inst.arg(0).type();
  if (!base.is(Op::TypePointer) || !inst.type().is(Op::TypePointer))
    return "the base or the result is no typed pointer";
  Type part = base.pointee();
  for (const Value index : inst.args(1)) {
    if (!index.type().is_int()) return "an index is not an integer";
    if (part.is_struct() && !index.is(Op::Constant)) return "a struct's index is not a constant";
    part = part.element(index.bits());
  }
  if (!part) return "the indices select no part";
  return unless(part == inst.type().pointee() && base.arg(0) == inst.type().arg(0),
                "the result does not point to the part that the indices select");
}

bool points_to(Value pointer, Type type) {
  return pointer.type().pointee() == type ? static_cast<bool>(type) : pointer.type().is(Op::TypeUntypedPointerKHR);
}

[[gnu::noinline]] const char* check_call(Inst inst) {
  if (!inst.arg(0).is(Op::Function)) return "the callee is not a function";
  const Region body = Function(inst.arg(0)).body();
  if (inst.arg_count() != body.phi_count() + 1) return "the number of arguments is wrong";
  for (const Value param : body.phis()) {
    const Value argument = inst.arg(param.phi_index() + 1);
    if (argument.is(Op::Function)) return "an argument is a function";  // whose type() is that of its result
    if (argument.type() != param.type()) return "an argument's type is not its parameter's";
  }
  return unless(inst.type() == inst.arg(0).type(), "the result's type is not the callee's");
}

[[gnu::noinline]] const char* check_variable(Inst inst) {
  if (!inst.type().is_pointer() || inst.type().arg(0) != inst.arg(0))
    return "a variable's type is a pointer in its storage class";
  if (inst.is_global() == (inst.type().storage_class() == StorageClass::Function))
    return "the Function storage class is for the variables of functions, and only for them";
  if (!inst.is(Op::Variable)) return nullptr;
  if (!inst.type().pointee()) return "the variable's type is no typed pointer";
  return unless(inst.arg_count() < 2 || (inst.arg(1).is_global() && inst.arg(1).type() == inst.type().pointee()),
                "the initialiser is not a constant of the variable's type");
}

[[gnu::noinline]] const char* check_select(Inst inst) {
  const Type condition = inst.arg(0).type();
  if (!component_of(condition).is_bool() || (!condition.is_bool() && !same_lanes(condition, inst.type())))
    return "the condition is not a boolean for each lane";
  return unless(inst.arg(1).type() == inst.type() && inst.arg(2).type() == inst.type(),
                "a choice's type is not the result's");
}

[[gnu::noinline]] const char* check_dynamic_lane(Inst inst, Value scalar) {
  const Type vector = inst.arg(0).type();
  const bool keeps_vector = scalar == inst || inst.type() == vector;
  return unless((vector.is_vector() || vector.is_cooperative()) && vector.element() == scalar.type() && keeps_vector &&
                    inst.arg(inst.arg_count() - 1).type().is_int(),
                "it takes a vector and an integer index, and a lane has the vector's scalar type");
}

[[gnu::noinline]] const char* check_modify(Inst inst) {
  const Type base = inst.arg(0).type();
  if (!component_of(base).is_scalar() || base.is_matrix() || component_of(inst.type()) != base.scalar())
    return "modifiers take and give scalars or vectors of one scalar type";
  if (base.lanes() > 4 || inst.type().lanes() > 4) return "modifiers are for up to four lanes";
  if (inst.literal(1) > (base.scalar().is_float() ? 3 : 0)) return "only floats take negate (1) and abs (2)";
  for (const Value lane : inst.args(2))
    if (lane.bits() >= base.lanes()) return "a lane is out of range";
  return unless(inst.arg_count() == 2 + inst.type().lanes(), "the number of lanes is not the result's");
}

[[gnu::noinline]] const char* check_byte_address(Inst inst) {
  const Type base = inst.arg(0).type();
  const Type part = inst.type().pointee();
  if (!base.is_pointer() || !(part.is_scalar() || part.is_vector() || part.is_pointer()) ||
      base.arg(0) != inst.type().arg(0))
    return "the result does not point to a scalar, vector or pointer in the buffer's storage class";
  return unless(inst.arg(1).type().is_int(), "the offset is not an integer");
}

// Shared parts would make this exponential without `matched`.
bool match_logically(Type a, Type b, std::set<std::pair<Id, Id>>& matched) {
  if (a == b) return true;
  if (a.op() != b.op() || !a.is(Op::TypeStruct, Op::TypeArray) || a.length() != b.length()) return false;
  if (!matched.emplace(a.id(), b.id()).second) return true;
  for (std::uint32_t i = 0; i < (a.is_struct() ? a.length() : 1); ++i)
    if (!match_logically(a.element(i), b.element(i), matched)) return false;
  return true;
}

[[gnu::noinline]] const char* check_logical_copy(Inst inst) {
  std::set<std::pair<Id, Id>> matched;
  return unless(
      inst.type().is(Op::TypeStruct, Op::TypeArray) && match_logically(inst.arg(0).type(), inst.type(), matched),
      "it copies a struct or an array to another with the same parts");
}

// Arithmetic that follows no common pattern.
[[gnu::noinline]] const char* check_signature(Inst inst) {
  std::array<Value, Signature::max_args> args;
  const std::uint32_t count = std::min(inst.arg_count(), Signature::max_args);
  for (std::uint32_t i = 0; i < count; ++i) args[i] = inst.arg(i);
  if (Signature signature; signature.assign(inst.op(), inst.type(), {args.data(), count})) return nullptr;
  const auto is_sized = [](Value value) { return value.type().is_vector() || value.type().is_matrix(); };
  const bool has_open_sizes =
      args[0].type().is_cooperative() && !is_sized(inst) && std::ranges::none_of(args, is_sized);
  return unless(has_open_sizes, "the types do not suit the operation");
}

// Modf and Frexp.
[[gnu::noinline]] const char* check_stored_part(Inst inst) {
  const Type part = inst.arg(1).type().pointee();
  const bool fits =
      inst.is(Op::Modf) ? part == inst.type() : component_of(part).is_int() && same_lanes(part, inst.type());
  return unless(inst.arg(0).type() == inst.type() && component_of(inst.type()).is_float() &&
                    (fits || inst.arg(1).type().is(Op::TypeUntypedPointerKHR)),
                "it takes a float of the result's type, and a pointer to as many lanes");
}

// For operations with no rules of their own: what would mislead the passes about memory and liveness.
[[gnu::noinline]] const char* check_any(Inst inst) {
  if (ImageAccess::matches(inst))
    if (const char* fault = find_image_fault(ImageAccess(inst))) return fault;
  const bool is_arithmetic =
      inst.has(Trait::Speculatable) &&
      !inst.is(Op::Bitcast, Op::ConvertPtrToU, Op::ConvertUToPtr, Op::CompositeConstructReplicateEXT);
  if (is_arithmetic && inst.type().is_pointer()) return "the result's type does not suit the operation";
  for (const Value arg : inst.args()) {
    // A logical pointer has no bits, though it may be cast to an untyped one.
    const bool takes_bits = inst.has(Trait::Speculatable) && arg.type().holds_handle() && !inst.type().holds_handle();
    if ((is_arithmetic || takes_bits) && arg.type().is_pointer())
      return "an operand's type does not suit the operation";
    if (arg.has(Trait::Header)) return "an operand is a string or an import, and not a value";
    if (arg.type().is_void() && !arg.is(Op::Function)) return "an operand has no value, as its type is void";
  }
  return nullptr;
}

const char* check_other(Inst inst) {
  switch (inst.op()) {
    case Op::Load:
      return unless(points_to(inst.arg(0), inst.type()), "the pointer does not point to the result's type");
    case Op::Store:
      return unless(inst.arg(1).type() && points_to(inst.arg(0), inst.arg(1).type()),
                    "the pointer does not point to the value's type");
    case Op::CopyMemory: {
      const Type target = inst.arg(0).type().pointee();
      const Type copied = target ? target : inst.arg(1).type().pointee();
      return unless(points_to(inst.arg(0), copied) && points_to(inst.arg(1), copied),
                    "the pointers point to different types");
    }
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return check_access_chain(inst);
    case Op::CompositeExtract:
      return unless(inst.arg_count() > 1 && part_at(inst, inst.arg(0).type(), 1) == inst.type(),
                    "the indices do not select a part of the result's type");
    case Op::CompositeInsert:
      return unless(inst.arg_count() > 2 && inst.arg(1).type() == inst.type() && inst.arg(0).type() &&
                        part_at(inst, inst.type(), 2) == inst.arg(0).type(),
                    "the indices do not select a part of the inserted type");
    case Op::CompositeConstruct: return check_parts(inst);
    case Op::VectorShuffle: return check_shuffle(inst);
    case Op::VectorExtractDynamic: return check_dynamic_lane(inst, inst);
    case Op::VectorInsertDynamic: return check_dynamic_lane(inst, inst.arg(1));
    case Op::VectorTimesScalar:
      return unless(inst.arg(0).type() == inst.type() && inst.arg(1).type() == inst.type().element() &&
                        inst.arg(1).type().is_float(),
                    "it takes a float vector of the result's type and one of its scalars");
    case Op::CopyObject: return unless(inst.arg(0).type() == inst.type(), "the operand's type is not the result's");
    case Op::CopyLogical: return check_logical_copy(inst);
    case Op::Modf:
    case Op::Frexp: return check_stored_part(inst);
    case Op::Select: return check_select(inst);
    case Op::Modify: return check_modify(inst);
    case Op::ByteAddress: return check_byte_address(inst);
    case Op::BufferSize:
      return unless(inst.arg(0).type().is_pointer() && inst.type().is_int(), "it takes a pointer and gives an integer");
    case Op::Variable:
    case Op::UntypedVariableKHR: return check_variable(inst);
    case Op::Register:
    case Op::UniformRegister:
    case Op::ReadRegister:
    case Op::WriteRegister:
    case Op::WriteLanes: return find_register_fault(inst);
    case Op::FunctionCall: return check_call(inst);
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR: return unless(inst.arg(0).is(Op::ExtInstImport), "the set is not an import");
    case Op::If: return unless(inst.arg(0).type().is_bool(), "the condition is not a boolean");
    case Op::Switch: return unless(inst.arg(0).type().is_int(), "the selector is not an integer");
    case Op::Return: return unless(inst.function().type().is_void(), "the function must return a value");
    case Op::ReturnValue:
      return unless(inst.arg(0).type() == inst.function().type(), "the value's type is not the function's");
    default: return check_any(inst);
  }
}

const char* check_type(Type type) {
  static_assert(limits::type_depth == 512 && limits::type_members == 262144, "the messages state these");
  if (type.depth() > limits::type_depth) return "types nest more than 512 deep";
  if (type.is_decorated() && is_plain_type(type.op())) return "a scalar, vector or matrix type takes no decoration";
  // Such a type is written out with all that its notes name, so they must not lead back to types.
  for (Value note = type.is_decorated() && !type.is_struct() ? type.first_note() : Value(); note; note = note.next())
    for (const Value arg : note.args())
      if (!arg.is(Op::Literal, Op::Text) && (!arg.has(Trait::Constant) || !arg.type().is_scalar()))
        return "a type's decoration names only scalar constants that are defined before it";
  if (type.is_struct() && type.nested_members() > limits::type_members)
    return "the struct has more than 262144 members, those of inner structs included";
  switch (type.op()) {
    case Op::TypeInt:
    case Op::TypeFloat: {
      const std::uint32_t width = type.literal(0);
      if (type.is_int() && type.literal(1) > 1) return "the signedness is 0 or 1";
      return unless(width >= 2 && width <= 64, "numbers have 2 to 64 bits");
    }
    case Op::TypeVector:
      return unless(Type(type.arg(0)).is_scalar() && type.lanes() >= 2 && type.lanes() <= 1024,
                    "a vector has 2 to 1024 scalars");
    case Op::TypeMatrix:
      return unless(type.element().is_vector() && type.scalar().is_float() && type.length() >= 2 && type.length() <= 4,
                    "a matrix has 2 to 4 float vectors");
    case Op::TypeArray: {
      const Value length = type.arg(1);
      if (!length.has(Trait::Constant) || !length.type().is_int() || (length.is(Op::Constant) && length.bits() == 0))
        return "an array's length is a positive integer constant";
      return unless(type.arg(0).has(Trait::Type), "the element is not a type");
    }
    case Op::TypePointer: return unless(type.arg(1).has(Trait::Type), "the pointee is not a type");
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeVectorIdEXT: return unless(Type(type.arg(0)).is_scalar(), "the component is not a scalar type");
    case Op::TypeImage: return unless(type.arg(0).has(Trait::Type), "the texel is not a type");
    case Op::TypeSampledImage: return unless(type.arg(0).is(Op::TypeImage), "the operand is not an image type");
    case Op::TypeRuntimeArray:
    case Op::TypeStruct:
    case Op::TypeFunction:
      for (const Value part : type.args())
        if (!part.has(Trait::Type)) return "a part is not a type";
      return nullptr;
    default: return nullptr;
  }
}

}  // namespace

const char* find_type_fault(Inst inst) {
  switch (grammar::shape_of(inst.op()).typing) {
    case Typing::Other: return check_other(inst);
    case Typing::Signature: return check_signature(inst);
    case Typing::IntSame: return check_same(inst, Op::TypeInt);
    case Typing::FloatSame: return check_same(inst, Op::TypeFloat);
    case Typing::BoolSame: return check_same(inst, Op::TypeBool);
    case Typing::IntAnyWidth: return check_lanewise(inst, Op::TypeInt, Op::TypeInt);
    case Typing::FloatAnyWidth: return check_lanewise(inst, Op::TypeFloat, Op::TypeFloat);
    case Typing::IntCompare: return check_widths(inst, Op::TypeBool, Op::TypeInt, inst.arg(0).type());
    case Typing::FloatCompare: return check_widths(inst, Op::TypeBool, Op::TypeFloat, inst.arg(0).type());
    case Typing::FloatToInt: return check_lanewise(inst, Op::TypeInt, Op::TypeFloat);
    case Typing::IntToFloat: return check_lanewise(inst, Op::TypeFloat, Op::TypeInt);
  }
  return nullptr;
}

const char* find_location_fault(Inst marker) {
  for (const Value arg : marker.args(2))
    if (!arg.is_global() || !(arg.is(Op::Constant) || is_debug_info(arg)))
      return "a debug scope or line names only constants and debug information from outside functions";
  return nullptr;
}

const char* find_parameter_fault(Value parameter) {
  const StorageClass storage = parameter.type().storage_class();
  const bool is_resource = parameter.is(Op::Variable, Op::UntypedVariableKHR) &&
                           (storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
                            storage == StorageClass::UniformConstant);
  return unless(parameter.has(Trait::Constant, Trait::Type) || is_resource,
                "a decoration names only constants, types and resources");
}

const char* find_declaration_fault(Inst declaration) {
  if (declaration.has(Trait::Type)) return check_type(Type(declaration));
  switch (declaration.op()) {
    case Op::Constant:
    case Op::SpecConstant: return unless(declaration.type().is_scalar(), "the constant's type is not a scalar");
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
      for (const Value part : declaration.args())
        if (!part.has(Trait::Constant)) return "a part is not a constant";
      return check_parts(declaration);
    case Op::ConstantCompositeReplicateEXT:
    case Op::SpecConstantCompositeReplicateEXT:
      return unless(
          declaration.arg(0).has(Trait::Constant) && declaration.arg(0).type() == declaration.type().element(),
          "the part is not a constant of the composite's element type");
    case Op::Capability: return unless(declaration.literal<Capability>(0) != Capability::Kernel, kernel_fault);
    case Op::EntryPoint:
      if (declaration.literal<ExecutionModel>(0) == ExecutionModel::Kernel) return kernel_fault;
      for (const Value used : declaration.args(3))
        if (!used.is(Op::Variable, Op::UntypedVariableKHR)) return "the interface lists what is not a variable";
      return unless(declaration.arg(1).is(Op::Function), "the entry point is not a function");
    case Op::Source: return unless(declaration.arg(2).is(Op::None, Op::String), "the file is not a string");
    case Op::ExecutionMode:
    case Op::ExecutionModeId:
      for (const Value parameter : declaration.args(2))
        if (!parameter.is(Op::Literal) && !parameter.has(Trait::Constant, Trait::Type))
          return "a mode names only constants and types";
      return unless(declaration.arg(0).is(Op::Function), "the target is not a function");
    case Op::Variable:
    case Op::UntypedVariableKHR:
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR: return check_other(declaration);
    default: return unless(declaration.has(Trait::Constant, Trait::Header), "it belongs in a function");
  }
}

}  // namespace nacre
