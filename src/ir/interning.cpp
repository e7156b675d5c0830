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

[[gnu::noinline]] void grow(detail::PodVector<InternSlot>& table) {
  detail::PodVector<InternSlot> grown;
  grown.extend_with_zeros(table.empty() ? 128 : std::size_t{table.size()} * 4);
  const std::uint32_t mask = grown.size() - 1;
  for (const InternSlot slot : table) {
    if (slot.node == 0) continue;
    std::uint32_t index = slot.hash & mask;
    while (grown[index].node != 0) index = (index + 1) & mask;
    grown[index] = slot;
  }
  table = std::move(grown);
}

// The input chooses constants freely, so with a known hash it could make them all collide. No output
// depends on the table's order.
std::uint64_t process_seed() {
  static const auto seed = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return seed;
}

bool has_args(Value value, Values args) {
  if (value.arg_count() != args.size()) return false;
  for (std::uint32_t i = 0; i < args.size(); ++i)
    if (value.arg(i) != args[i]) return false;
  return true;
}

}  // namespace

Value Shader::intern_node(Op op, Type type, Values args, std::uint64_t bits, Value notes) const {
  Hasher hasher;
  hasher.add((static_cast<std::uint64_t>(op) << 32U | type.id()) + process_seed());
  if (args.empty()) hasher.add(bits);
  hasher.add_each(args.size(), [&](std::uint32_t i) { return args[i].id(); });
  for (Value note = notes; note; note = note.next())
    if (note.is(Op::Decorate)) hasher.add(note.arg(note.arg_count() - 1).id());
  const std::uint32_t hash = hasher.finish();

  detail::PodVector<InternSlot>& table = storage_->intern_table;
  if (storage_->interned_count * 2 >= table.size()) grow(table);
  const std::uint32_t mask = table.size() - 1;
  std::uint32_t index = hash & mask;
  for (; table[index].node != 0; index = (index + 1) & mask) {
    if (table[index].hash != hash) continue;
    const Value found = at(table[index].node);
    if (found.op() != op || found.type() != type || !has_args(found, args)) continue;
    if (args.empty() && found.bits() != bits) continue;
    if ((!notes && !found.is_decorated()) || same_decorations(found.first_note(), notes)) return found;
  }

  const Value added = with_args(storage_->allocate(op, type.node_, args.size()), args);
  if (args.empty()) added.node().bits = bits;
  if (added.has(Trait::Type)) added.summarize_type();
  if (notes) added.set_notes(notes);
  added.node().flags |= detail::Interned | detail::Global;
  table[index] = {hash, added.id()};
  ++storage_->interned_count;
  return added;
}

Value Shader::intern(Op op, Type type, Values args, Value notes) const { return intern_node(op, type, args, 0, notes); }

Inst Shader::make_scalar(Op op, Type type, std::uint64_t bits) const {
  const Inst scalar = make(op, type, {});
  scalar.node().bits = bits;
  return scalar;
}

Value Shader::intern_literal(std::uint32_t word) const { return intern_node(Op::Literal, {}, {}, word, {}); }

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
  if (!type.is_vector()) return intern_node(Op::Constant, type, {}, bits & low_mask(type.width()), {});
  detail::PodVector<Value> lanes;
  std::fill_n(lanes.extend(type.lanes()), type.lanes(), constant(type.scalar(), bits));
  return composite(type, lanes);
}

Value Shader::f32(float value) const { return constant(float_type(), std::bit_cast<std::uint32_t>(value)); }

Value Shader::zero(Type type) const {
  return type.is_scalar() || type.is_vector() ? constant(type, 0) : intern(Op::ConstantNull, type, {});
}

}  // namespace nacre
