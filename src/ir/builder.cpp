#include "nacre/builder.hpp"

#include <vector>

#include "ir/grammar.hpp"
#include "nacre/control_flow.hpp"

namespace nacre {
namespace {

Mark marks_that_apply(Inst inst) {
  const Type scalar = inst.type().scalar();
  Mark marks = inst.type() && !scalar.is_void() ? Mark::NonUniform : Mark::None;
  if (scalar.width() == 32) marks = marks | Mark::RelaxedPrecision;
  if (scalar.is_float() && inst.has(Trait::Speculatable)) marks = marks | Mark::NoContraction;
  return marks;
}

std::vector<Value> prepend(Value first, Values rest) {
  std::vector<Value> all = {first};
  all.insert(all.end(), rest.begin(), rest.end());
  return all;
}

}  // namespace

Builder Builder::replacing(Inst inst) {
  Builder builder(Cursor::before(inst));
  builder.location = inst.location();
  builder.marks = inst.marks() & (Mark::RelaxedPrecision | Mark::NoContraction | Mark::NonUniform);
  return builder;
}

Inst Builder::emit(Op op, Type type, Values args) {
  const Inst inst = shader().make(op, type, args);
  if (location) inst.set_location(location);
  if (marks != Mark::None) inst.set_marks(marks & marks_that_apply(inst));
  inst.move_to(cursor);
  return inst;
}

Value Builder::alu(Op op, Values args) {
  const grammar::Typing typing = grammar::shape_of(op).typing;
  const bool compares = typing == grammar::Typing::IntCompare || typing == grammar::Typing::FloatCompare;
  const Type type = args[0].type();
  return emit(op, compares ? shader().vector_type(shader().bool_type(), type.lanes()) : type, args);
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  const Type type = if_true.type();
  // Before SPIR-V 1.4 a vector is chosen lane by lane.
  if (type.is_vector() && condition.type().is_scalar() && shader().spirv_version() < 0x10400)
    condition = construct(shader().vector_type(condition.type(), type.lanes()), std::vector(type.lanes(), condition));
  return emit(Op::Select, type, {condition, if_true, if_false});
}

Value Builder::extract(Value composite, std::uint32_t index) {
  return emit(Op::CompositeExtract, composite.type().element(index), {composite, shader().literal(index)});
}

Value Builder::insert(Value composite, std::uint32_t index, Value part) {
  return emit(Op::CompositeInsert, composite.type(), {part, composite, shader().literal(index)});
}

Value Builder::swizzle(Value vector, std::initializer_list<std::uint32_t> lanes) {
  if (lanes.size() == 1) return extract(vector, *lanes.begin());
  std::vector<Value> args = {vector, vector};
  for (const std::uint32_t lane : lanes) args.push_back(shader().literal(lane));
  const Type type = shader().vector_type(vector.type().scalar(), static_cast<std::uint32_t>(lanes.size()));
  return emit(Op::VectorShuffle, type, args);
}

Value Builder::variable(Type type, Value initializer) {
  const Type pointer = shader().pointer_type(StorageClass::Function, type);
  const Inst cell = emit(Op::Variable, pointer, {shader().literal(StorageClass::Function)});
  if (initializer) cell.add_arg(initializer);
  return cell;
}

Value Builder::access(Value pointer, Values indices) {
  if (indices.empty()) return pointer;
  Type part = pointer.type().pointee();
  for (const Value index : indices) part = part.element(part.is_struct() ? index.bits() : 0);
  return emit(Op::AccessChain, shader().pointer_type(pointer.type().storage_class(), part), prepend(pointer, indices));
}

Value Builder::call(Function callee, Values args) {
  return emit(Op::FunctionCall, callee.type(), prepend(callee, args));
}

Inst Builder::begin_construct(Op op, Values args, unsigned regions) {
  const Inst inst = emit(op, {}, args);
  for (unsigned i = 0; i < regions; ++i) inst.add_region();
  return inst;
}

Inst Builder::exit(Value target, Values passed) {
  const Inst inst = emit(exit_op_for(target), {}, {target});
  for (const Value value : passed) inst.add_arg(value);
  return inst;
}

}  // namespace nacre
