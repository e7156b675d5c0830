// Variables, buffers and workgroup memory. No invocation touches what another may be writing.
#include "nacre/memory.hpp"

#include "generator/program_writer.hpp"

namespace nacre::test {
namespace {

template <class Enum>
std::uint32_t number(Enum enumerant) {
  return static_cast<std::uint32_t>(enumerant);
}

Value workgroup_scope(const Shader& shader) { return shader.u32(number(Scope::Workgroup)); }

}  // namespace

Value ProgramWriter::own_index() {
  return invocation_index_ && random_.chance(15) ? build_.load(invocation_index_) : own_index_;
}

Value ProgramWriter::uniform_input() {
  return build_.load(build_.access(input_, {shader_.i32(0), shader_.u32(random_.below(4))}));
}

Value ProgramWriter::trace_pointer() { return build_.access(data_, {shader_.i32(1), own_index()}); }

ProgramWriter::Place ProgramWriter::own_data() const {
  return {data_, {shader_.i32(0), own_index_}, data_.type().pointee().element(0).element()};
}

ProgramWriter::Place ProgramWriter::any_place(bool to_write) {
  if (!places_.empty() && random_.chance(65)) {
    const std::size_t recent = random_.chance(50) ? std::min<std::size_t>(places_.size(), 3) : places_.size();
    const Place& place = places_[places_.size() - 1 - random_.below(recent)];
    if (place.is_writable || !to_write) return place;
  }
  if (!to_write && random_.chance(20)) return {input_, {}, input_.type().pointee(), false};
  if (shared_cells_ && build_.cursor().region.function() == main_ && random_.chance(50))
    return {shared_cells_, {}, u32_};
  if (!alias_ || random_.chance(50)) return own_data();
  return {alias_, own_data().path, alias_.type().pointee().element(0).element()};
}

// The place has no base if none of that type comes up.
ProgramWriter::Place ProgramWriter::place_of(Type type, bool to_write) {
  for (unsigned attempt = 0; attempt < 4; ++attempt) {
    Place place = any_place(to_write);
    std::vector<std::uint32_t> members;
    Type part = place.type;
    for (; part != type && part.length() != 0; part = part.element(members.back()))
      members.push_back(random_.below(part.length()));
    if (part != type) continue;
    for (const std::uint32_t member : members) descend(place, member);
    return place;
  }
  return {};
}

// Goes to a struct's `member`, or to any part of another composite.
void ProgramWriter::descend(Place& place, std::uint32_t member) {
  if (!place.path.empty() && random_.chance(20)) place = {pointer_to(place), {}, place.type, place.is_writable};
  place.path.push_back(place.type.is_struct() ? shader_.constant(i32_, member) : index_below(place.type.length()));
  place.type = place.type.element(member);
}

ProgramWriter::Place ProgramWriter::any_part(bool to_write) {
  Place place = any_place(to_write);
  while (place.type.length() != 0 && random_.chance(place.base.is_global() ? 88 : 70))
    descend(place, random_.below(place.type.length()));
  return place;
}

Value ProgramWriter::pointer_to(const Place& place) {
  if (place.base == shared_cells_) {
    if (rotation_ == 0) return build_.access(place.base, {own_index_});
    const Value cell = build_.alu(Op::IAdd, {own_index_, shader_.u32(rotation_)});
    return build_.access(place.base, {build_.alu(Op::UMod, {cell, shader_.u32(invocations_)})});
  }
  if (place.path.empty()) return place.base;
  const Value pointer = build_.access(place.base, place.path);
  if (random_.chance(10)) pointer.rewrite(Op::InBoundsAccessChain, operands_of(pointer));
  // The same address comes up again, as this pointer or as a new chain.
  places_.push_back(random_.chance(50) ? place : Place{pointer, {}, place.type, place.is_writable});
  return pointer;
}

Value ProgramWriter::load_from(const Place& place) {
  if (!place.base) return {};
  const Value loaded = build_.load(pointer_to(place));
  if (uses_.atomics && random_.chance(10)) loaded.add_arg(shader_.literal(MemoryAccess::Volatile));
  return loaded;
}

Value ProgramWriter::new_variable(Type type) {
  const bool has_initializer = random_.chance(30);
  const Value variable = build_.variable(type, has_initializer ? constant(type) : Value());
  if (!has_initializer && type.length() != 0 && random_.chance(40)) {
    for (std::uint32_t i = 0; i < type.length(); ++i) {
      const Value part = value(type.element(i));
      build_.store(build_.access(variable, {shader_.constant(i32_, i)}), part);
    }
  } else if (!has_initializer) {
    build_.store(variable, value(type));
  }
  places_.push_back({variable, {}, type});
  return variable;
}

// In a loop, a variable that is read and then written shows whether it starts afresh.
void ProgramWriter::declare_local() {
  const Type type = any_type();
  const Value variable = new_variable(type);
  if (variable.arg_count() == 1 || random_.chance(30)) return;
  observe(keep(build_.load(variable)));
  build_.store(variable, value(type));
}

// A local array that is filled at once, from constants or the input, and then mostly only read.
void ProgramWriter::declare_table() {
  const Type type = shader_.array_type(u32_, 3);
  const Value table = build_.variable(type);
  Value contents = constant(type);
  if (random_.chance(70)) {
    const Value source = random_.chance(80) ? build_.access(input_, {shader_.i32(3)})
                                            : build_.access(data_, {shader_.i32(0), own_index_, shader_.i32(0)});
    const Value whole = build_.load(source);
    std::vector<Value> parts;
    for (std::uint32_t i = 0; i < 3; ++i) parts.push_back(build_.extract(whole, random_.chance(90) ? i : 0));
    const bool is_copied = whole.type().length() == 3 && shader_.spirv_version() >= 0x10400 && random_.chance(50);
    contents = is_copied ? build_.emit(Op::CopyLogical, type, {whole}) : build_.construct(type, parts);
  }
  build_.store(table, contents);
  places_.push_back({table, {}, type, random_.chance(25)});
  if (random_.chance(25)) build_.store(build_.access(table, {index_below(3)}), own_index_);
  const Value index = build_.alu(Op::UMod, {value(u32_), shader_.u32(3)});
  keep(build_.load(build_.access(table, {index})));
}

void ProgramWriter::load() {
  const Value loaded = keep(load_from(any_part(false)));
  const Type type = loaded.type();
  if (type.is_array() && type.is_decorated() && type.element().is_scalar() && shader_.spirv_version() >= 0x10400)
    keep(build_.emit(Op::CopyLogical, shader_.array_type(type.element(), type.length()), {loaded}));
}

// Reads a place whose contents a pass may think it knows, after something that may have changed them.
void ProgramWriter::probe() {
  const Place place = any_part(true);
  const Value pointer = pointer_to(place);
  if (random_.chance(50)) {
    build_.store(pointer, value(place.type));
  } else {
    keep(build_.load(pointer));
  }
  for (unsigned count = random_.between(1, 2); count != 0; --count) disturb(place, pointer);
  observe(keep(build_.load(random_.chance(70) ? pointer : pointer_to(place))));
}

void ProgramWriter::disturb(const Place& place, Value pointer) {
  if (uses_.atomics && random_.chance(50)) return update_atomically(pointer);
  if (random_.chance(25)) return statements(2);
  // The same place, the whole that it is in, or another part of that.
  Place other = alias_ && random_.chance(60) ? seen_through_alias(place) : place;
  const std::size_t own_steps = other.base == data_ || other.base == alias_ ? 2 : 0;
  if (other.path.size() > own_steps && random_.chance(50)) {
    const auto last = static_cast<std::uint32_t>(other.path.back().bits());
    other.path.pop_back();
    other.type = other.base.type().pointee();
    for (const Value index : other.path) other.type = other.type.element(other.type.is_struct() ? index.bits() : 0);
    if (random_.chance(75)) descend(other, other.type.is_struct() ? last : 0);
  }
  const Value target = pointer_to(other);
  if (random_.chance(25)) return observe(keep(build_.load(target)));
  build_.store(target, value(other.type));
}

// The same memory through the other variable, where that is easy to name.
ProgramWriter::Place ProgramWriter::seen_through_alias(const Place& place) {
  Place seen = place;
  if (place.base != data_) return seen;
  if (alias_.type() == data_.type()) {
    seen.base = alias_;
  } else if (place.path.size() == 4 && place.type == u32_ && place.path[3].is_constant()) {
    const Value word = shader_.constant(u32_, place.path[2].bits() * 4 + place.path[3].bits());
    seen = {alias_, {place.path[0], place.path[1], word}, u32_};
  }
  return seen;
}

void ProgramWriter::store() {
  const Place place = any_part(true);
  const Value pointer = pointer_to(place);
  if (random_.chance(25)) keep(build_.load(pointer));
  build_.store(pointer, value(place.type));
}

// Through a value if the two may overlap, which a copy does not define.
void ProgramWriter::copy() {
  const Place target = any_part(true);
  const Place source = place_of(target.type, false);
  if (!source.base) return;
  const Value from = pointer_to(source);
  const Value to = pointer_to(target);
  const Value from_root = pointer_root(from);
  const Value to_root = pointer_root(to);
  const bool are_apart = from_root != to_root && !from_root.decoration(Decoration::Aliased);
  if (are_apart && random_.chance(50)) {
    build_.emit(Op::CopyMemory, {}, {to, from});
    return;
  }
  const Value snapshot = keep(build_.load(from));
  if (random_.chance(30)) store();
  build_.store(to, snapshot);
}

void ProgramWriter::atomic() {
  if (random_.chance(30)) {  // All invocations add to this word, so only the final sum is defined.
    build_.emit(Op::AtomicIAdd, u32_,
                {build_.access(data_, {shader_.i32(2)}), workgroup_scope(shader_), shader_.u32(0), value(u32_)});
  } else if (const Place place = place_of(u32_, true); place.base) {
    update_atomically(pointer_to(place));
  }
}

void ProgramWriter::update_atomically(Value pointer) {
  const StorageClass storage = pointer.type().storage_class();
  if (pointer.type().pointee() != u32_ ||
      (storage != StorageClass::StorageBuffer && storage != StorageClass::Workgroup))
    return;
  const Op op = random_.pick({Op::AtomicIAdd, Op::AtomicExchange, Op::AtomicUMax, Op::AtomicXor});
  keep(build_.emit(op, u32_, {pointer, workgroup_scope(shader_), shader_.u32(0), value(u32_)}));
}

void ProgramWriter::barrier() {
  if (barrier_function_ && random_.chance(50)) {
    build_.call(barrier_function_, {});
    return;
  }
  const Value scope = workgroup_scope(shader_);
  const std::uint32_t semantics = number(MemorySemantics::AcquireRelease) | number(MemorySemantics::WorkgroupMemory);
  build_.emit(Op::ControlBarrier, {}, {scope, scope, shader_.u32(semantics)});
}

// Either the invocations trade shared cells, or one of them tells the others a value.
void ProgramWriter::exchange() {
  if (!is_synchronized_) return;
  if (random_.chance(60)) {
    const Place cell = {shared_cells_, {}, u32_};
    const Value stored = value(u32_);
    if (random_.chance(70)) build_.store(pointer_to(cell), stored);
    barrier();
    rotation_ = random_.below(invocations_);
    observe(keep(load_from(cell)));
    return;
  }
  const Value is_teller = build_.alu(Op::IEqual, {own_index_, shader_.u32(random_.below(invocations_))});
  const Value told = value(u32_);
  const Inst branch = build_.begin_construct(Op::If, {is_teller}, 2);
  Builder teller({branch.first_region(), {}});
  teller.store(shared_word_, told);
  teller.exit(branch);
  Builder({branch.last_region(), {}}).exit(branch);
  barrier();
  observe(keep(build_.load(shared_word_)));
  barrier();
}

}  // namespace nacre::test
