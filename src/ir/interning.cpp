// Literals, types and constants: equal ones are one node.
#include <algorithm>
#include <bit>
#include <chrono>

#include "ir/notes.hpp"
#include "nacre/shader.hpp"
#include "support/bits.hpp"
#include "support/hash.hpp"

namespace nacre {
namespace {

using detail::InternSlot;

// The input chooses constants freely, so with a known hash it could make them all collide. No output
// depends on the table's order.
std::uint64_t process_seed() {
  static const auto seed = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return seed;
}

[[gnu::noinline]] void grow(detail::Storage& storage) {
  detail::PodVector<InternSlot>& table = storage.intern_table;
  storage.intern_seed = process_seed();
  detail::PodVector<InternSlot> grown;
  grown.extend_with_zeros(table.empty() ? 256 : std::size_t{table.size()} * 4);
  const std::uint32_t mask = grown.size() - 1;
  for (const InternSlot slot : table) {
    if (slot.node == 0) continue;
    std::uint32_t index = slot.hash & mask;
    while (grown[index].node != 0) index = (index + 1) & mask;
    grown[index] = slot;
  }
  table = std::move(grown);
}

bool has_args(Value value, Values args) {
  if (value.arg_count() != args.size()) return false;
  for (std::uint32_t i = 0; i < args.size(); ++i)
    if (value.arg(i) != args[i]) return false;
  return true;
}

[[gnu::noinline]] Value splat(Type vector, Value scalar) {
  detail::PodVector<Value> lanes;
  std::fill_n(lanes.extend(vector.lanes()), vector.lanes(), scalar);
  return vector.shader().composite(vector, lanes);
}

}  // namespace

// Scalars, and what has no notes, each get a copy without the tests that they do not need.
[[gnu::always_inline]] inline Value Shader::intern_node(Op op, Type type, Values args, std::uint64_t bits,
                                                        Value notes) const {
  detail::Storage& storage = *storage_;
  detail::PodVector<InternSlot>& table = storage.intern_table;
  if (storage.interned_count * 2 >= table.size()) grow(storage);

  Hasher hasher;
  hasher.add((static_cast<std::uint64_t>(op) << 32U | type.id()) + storage.intern_seed);
  if (args.empty()) hasher.add(bits);
  hasher.add_each(args.size(), [&](std::uint32_t i) { return args[i].id(); });
  for (Value note = notes; note; note = note.next())
    if (note.is(Op::Decorate)) hasher.add(note.arg(note.arg_count() - 1).id());
  const std::uint32_t hash = hasher.finish();

  const std::uint32_t mask = table.size() - 1;
  std::uint32_t index = hash & mask;
  for (; table[index].node != 0; index = (index + 1) & mask) {
    if (table[index].hash != hash) continue;
    const Value found = at(table[index].node);
    if (found.op() != op || found.type() != type || !has_args(found, args)) continue;
    if (args.empty() && found.bits() != bits) continue;
    if ((!notes && !found.is_decorated()) || same_decorations(found.first_note(), notes)) return found;
  }

  const Value added = with_args(storage.allocate(op, type.node_, args.size()), args);
  if (args.empty()) added.node().bits = bits;
  if (added.has(Trait::Type)) added.summarize_type();
  if (notes) added.set_notes(notes);
  added.node().flags |= detail::Interned | detail::Global;
  table[index] = {hash, added.id()};
  ++storage.interned_count;
  return added;
}

Value Shader::intern(Op op, Type type, Values args) const { return intern_node(op, type, args, 0, {}); }

Value Shader::intern(Op op, Type type, Values args, Value notes) const { return intern_node(op, type, args, 0, notes); }

Value Shader::intern_scalar(Op op, Type type, std::uint64_t bits) const { return intern_node(op, type, {}, bits, {}); }

Inst Shader::make_scalar(Op op, Type type, std::uint64_t bits) const {
  const Inst scalar = make(op, type, {});
  scalar.node().bits = bits;
  return scalar;
}

Type Shader::void_type() const { return Type(intern(Op::TypeVoid, {}, {})); }
Type Shader::bool_type() const { return Type(intern(Op::TypeBool, {}, {})); }
Type Shader::int_type(std::uint32_t width) const { return Type(intern(Op::TypeInt, {}, {literal(width), literal(1)})); }
Type Shader::uint_type(std::uint32_t width) const {
  return Type(intern(Op::TypeInt, {}, {literal(width), literal(0)}));
}
Type Shader::float_type(std::uint32_t width) const { return Type(intern(Op::TypeFloat, {}, {literal(width)})); }

Type Shader::vector_type(Type scalar, std::uint32_t lanes) const {
  return lanes == 1 ? scalar : Type(intern(Op::TypeVector, {}, {scalar, literal(lanes)}));
}

Type Shader::matrix_type(Type column, std::uint32_t columns) const {
  return Type(intern(Op::TypeMatrix, {}, {column, literal(columns)}));
}

Type Shader::array_type(Type element, std::uint32_t length, std::uint32_t stride) const {
  const Value notes =
      stride != 0 ? make_note(Op::Decorate, {literal(Decoration::ArrayStride), literal(stride)}) : Value();
  if (length == 0) return Type(intern(Op::TypeRuntimeArray, {}, {element}, notes));
  return Type(intern(Op::TypeArray, {}, {element, u32(length)}, notes));
}

Type Shader::pointer_type(StorageClass storage, Type pointee) const {
  return Type(intern(Op::TypePointer, {}, {literal(storage), pointee}));
}

Value Shader::constant(Type type, std::uint64_t bits) const {
  const Value scalar =
      intern_scalar(Op::Constant, type.is_vector() ? type.element() : type, bits & low_mask(type.width()));
  return type.is_vector() ? splat(type, scalar) : scalar;
}

Value Shader::f32(float value) const { return constant(float_type(), std::bit_cast<std::uint32_t>(value)); }

Value Shader::zero(Type type) const {
  return type.is_scalar() || type.is_vector() ? constant(type, 0) : intern(Op::ConstantNull, type, {});
}

}  // namespace nacre
