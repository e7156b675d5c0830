#include "nacre/builder.hpp"

#include <optional>
#include <vector>

#include "ir/grammar.hpp"
#include "ir/lanes.hpp"
#include "nacre/control_flow.hpp"

namespace nacre {
namespace {

Mark marks_that_apply(Inst inst) {
  const Type scalar = inst.type().scalar();
  Mark marks = inst.type() && !scalar.is_void() ? Mark::NonUniform : Mark::None;
  if (scalar.width() == 32) marks = marks | Mark::RelaxedPrecision;
  const bool only_moves =
      inst.is(Op::CompositeConstruct, Op::CompositeExtract, Op::CompositeInsert, Op::VectorShuffle, Op::Select);
  if (scalar.is_float() && inst.has(Trait::Speculatable) && !only_moves) marks = marks | Mark::NoContraction;
  return marks;
}

std::vector<Value> prepend(Value first, Values rest) {
  std::vector<Value> all = {first};
  all.insert(all.end(), rest.begin(), rest.end());
  return all;
}

// Moves to where part `index` of `whole` comes from, if `whole` only rearranges other values. A
// part that is a value of its own is left in `whole`, with no index.
bool step_to_origin(Value& whole, std::optional<std::uint32_t>& index) {
  const std::uint32_t wanted = *index;
  const auto reach = [&](Value origin, std::optional<std::uint32_t> inner = {}) {
    whole = origin;
    index = inner;
    return true;
  };
  if (rearranges_lanes(whole)) {
    const auto [origin, lane] = origin_of_lane(whole, wanted);
    return origin && (origin.type().is_vector() ? reach(origin, lane) : reach(origin));
  }
  switch (whole.op()) {
    case Op::Undef: return reach(whole.shader().undef(whole.type().element(wanted)));
    case Op::ConstantNull: return reach(whole.shader().zero(whole.type().element(wanted)));
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
    case Op::CompositeConstruct: return whole.arg_count() == whole.type().length() && reach(whole.arg(wanted));
    case Op::CompositeInsert:
      if (whole.literal(2) != wanted) return reach(whole.arg(1), wanted);
      return whole.arg_count() == 3 && reach(whole.arg(0));
    default: return false;
  }
}

}  // namespace

Builder::State& Builder::take_state_from_model() {
  constexpr Mark handed_on = Mark::RelaxedPrecision | Mark::NoContraction | Mark::NonUniform;
  const Inst model = std::exchange(model_, {});
  return *new (&state_) State{Cursor::before(model), model.location(), model.marks() & handed_on};
}

Inst Builder::emit(Op op, Type type, Values args) {
  const State& own = state();
  const Inst inst = shader().make_at(own.cursor, op, type, args);
  if (own.location) inst.set_location(own.location);
  if (own.marks != Mark::None) inst.set_marks(own.marks & marks_that_apply(inst));
  return inst;
}

Value Builder::alu(Op op, Values args) {
  const Type type = args[0].type();
  return emit(op, grammar::is_comparison(op) ? shader().vector_type(shader().bool_type(), type.lanes()) : type, args);
}

Value Builder::scale(Value value, Value factor) {
  return alu(value.type().is_vector() ? Op::VectorTimesScalar : Op::FMul, {value, factor});
}

Value Builder::convert(Value number, Type type) {
  const Type from = number.type();
  if (from == type) return number;
  const bool to_float = type.scalar().is_float();
  if (from.scalar().is_float())
    return emit(to_float ? Op::FConvert : type.is_signed() ? Op::ConvertFToS : Op::ConvertFToU, type, {number});
  if (to_float) return emit(from.is_signed() ? Op::ConvertSToF : Op::ConvertUToF, type, {number});
  if (from.width() == type.width()) return emit(Op::Bitcast, type, {number});
  if (from.is_signed()) return emit(Op::SConvert, type, {number});
  // UConvert gives only unsigned types.
  return convert(emit(Op::UConvert, shader().vector_type(shader().uint_type(type.width()), type.lanes()), {number}),
                 type);
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  const Type type = if_true.type();
  if (!type.is_vector() && type.length() != 0 && shader().spirv_version() < 0x10400) {
    return build(type, [&](std::uint32_t i) {
      const Value first = part(if_true, i);
      return select(condition, first, part(if_false, i));
    });
  }
  // Before SPIR-V 1.4 a vector is chosen lane by lane.
  if (type.is_vector() && condition.type().is_scalar() && shader().spirv_version() < 0x10400)
    condition = splat(condition, type.lanes());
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

Value Builder::part(Value composite, std::uint32_t index) {
  if (composite.type().is_scalar()) return composite;
  constexpr unsigned max_steps = 16;  // so that a long chain of inserts is not walked again for each part
  std::optional<std::uint32_t> inner = index;
  for (unsigned step = 0; inner && step < max_steps && step_to_origin(composite, inner);) ++step;
  return inner ? extract(composite, *inner) : composite;
}

Value Builder::splat(Value scalar, std::uint32_t lanes) {
  const Type type = shader().vector_type(scalar.type(), lanes);
  if (scalar.is(Op::Constant)) return shader().constant(type, scalar.bits());
  return build(type, [&](std::uint32_t) { return scalar; });
}

Value Builder::variable(Type type, Value initializer) {
  const Type pointer = shader().pointer_type(StorageClass::Function, type);
  const Inst cell = emit(Op::Variable, pointer, {shader().literal(StorageClass::Function)});
  if (initializer) cell.add_arg(initializer);
  return cell;
}

Value Builder::access(Value pointer, Values indices) {
  if (indices.empty()) return pointer;
  Type pointee = pointer.type().pointee();
  for (const Value index : indices) pointee = pointee.element(index.bits());
  const Type type = shader().pointer_type(pointer.type().storage_class(), pointee);
  const Inst chain = emit(Op::AccessChain, type, prepend(pointer, indices));
  // Vulkan looks for NonUniform on the pointer that is finally used.
  chain.set_marks(chain.marks() | (pointer.marks() & Mark::NonUniform));
  return chain;
}

Value Builder::call(Function callee, Values args) {
  return emit(Op::FunctionCall, callee.type(), prepend(callee, args));
}

Inst Builder::begin_if(Value condition) {
  const Inst branch = begin_construct(Op::If, {condition}, 2);
  cursor() = Cursor::at_end(branch.first_region());
  return branch;
}

void Builder::begin_else(Inst branch, Values yielded) {
  end_region(branch, yielded);
  cursor() = Cursor::at_end(branch.last_region());
}

void Builder::end_if(Inst branch, Values yielded) {
  end_region(branch, yielded);
  cursor() = Cursor::after(branch);
}

Inst Builder::begin_loop(Values first_values) {
  const Inst loop = begin_construct(Op::Loop, {}, 1);
  for (const Value first : first_values) loop.first_region().add_phi(first.type(), first);
  cursor() = Cursor::at_end(loop.first_region());
  return loop;
}

void Builder::break_if(Inst loop, Value condition, Values results) {
  if_then(condition, [&] { end_region(loop, results); });
}

void Builder::end_loop(Inst loop, Values next_values) {
  end_region(loop.first_region(), next_values);
  cursor() = Cursor::after(loop);
}

void Builder::end_region(Value target, Values passed) {
  if (cursor().region.last().has(Trait::Terminator)) return;
  while (target.phi_count() < passed.size()) target.add_phi(passed[target.phi_count()].type());
  exit(target, passed);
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
