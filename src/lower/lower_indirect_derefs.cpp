// Replaces dynamic indices into variables and vectors by selects, for hardware that cannot index
// its registers.
//
//     load a[i]       =>   i == 2 ? load a[2] : i == 1 ? load a[1] : load a[0]
//     store a[i], v   =>   store a[k], (i == k ? v : load a[k])      for each k
#include <algorithm>

#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

// How many of `length` elements an index of its type can name. Indices are signed.
std::uint32_t reachable(Value index, std::uint32_t length) {
  return index.type().width() < 32 ? std::min(length, 1U << (index.type().width() - 1)) : length;
}

Value is_at(Builder& b, Value index, std::uint32_t position) {
  return b.ieq(index, b.shader().constant(index.type(), position));
}

// `make(k)` for the k that `index` has. An index out of range gives the first.
template <class Make>
Value choose(Builder& b, Value index, std::uint32_t length, Make&& make) {
  Value result = make(0U);
  for (std::uint32_t k = 1; k < reachable(index, length); ++k) {
    const Value candidate = make(k);
    result = b.select(is_at(b, index, k), candidate, result);
  }
  return result;
}

Value lower_dynamic_lane(Builder& b, Inst inst) {
  const Value vector = inst.arg(0);
  allow_arithmetic(vector.type());
  if (inst.is(Op::VectorExtractDynamic))
    return choose(b, inst.arg(1), vector.type().lanes(), [&](std::uint32_t k) { return b.part(vector, k); });
  return b.build(vector.type(), [&](std::uint32_t k) {
    const Value old = b.part(vector, k);
    return b.select(is_at(b, inst.arg(2), k), inst.arg(1), old);
  });
}

// A load or a store, done at each element that its indices could name.
class Expansion {
 public:
  explicit Expansion(Inst access) : access_(access), b_(Builder::replacing(access)), path_(access.arg(0)) {}

  void run() {
    allow_arithmetic(access_.arg(0).type().pointee());
    const Value result = expand(0, path_.root.type().pointee(), {});
    access_.is(Op::Load) ? access_.replace_with(result) : access_.erase();
  }

 private:
  // The indices before `position` are constants by now, and `is_here` says whether they are right.
  Value expand(std::size_t position, Type type, Value is_here) {
    for (; position < path_.indices.size() && path_.indices[position].is_constant(); ++position)
      type = type.element(path_.indices[position].bits());
    if (position == path_.indices.size()) return access_element(is_here);
    const Value index = path_.indices[position];
    const auto expand_at = [&](std::uint32_t k, Value condition) {
      path_.indices[position] = b_.shader().u32(k);
      const Value result = expand(position + 1, type.element(), condition);
      path_.indices[position] = index;
      return result;
    };
    if (access_.is(Op::Load))
      return choose(b_, index, type.length(), [&](std::uint32_t k) { return expand_at(k, {}); });
    for (std::uint32_t k = 0; k < reachable(index, type.length()); ++k)
      expand_at(k, is_here ? b_.alu(Op::LogicalAnd, {is_here, is_at(b_, index, k)}) : is_at(b_, index, k));
    return {};
  }

  Value access_element(Value is_here) {
    const MemoryOperands operands = MemoryOperands::of(access_);
    const Value pointer = path_.follow(b_, path_.root);
    const Value old = operands.load(b_, pointer);
    if (access_.is(Op::Store)) operands.store(b_, pointer, b_.select(is_here, access_.arg(1), old));
    return old;
  }

  Inst access_;
  Builder b_;
  PointerPath path_;
};

bool must_expand(Value pointer, const IndirectOptions& options) {
  if (!derives_pointer(pointer)) return false;
  const StorageClass storage = pointer.type().storage_class();
  if (storage != StorageClass::Function && storage != StorageClass::Private &&
      !(options.inputs && storage == StorageClass::Input))
    return false;
  bool is_direct = true;
  for (Value step = pointer; derives_pointer(step); step = step.arg(0))
    for (const Value index : step.args(1)) is_direct &= index.is_constant();
  if (is_direct) return false;

  const PointerPath path(pointer);
  std::uint64_t elements = 1;
  Type type = path.root.type().pointee();
  for (const Value index : path.indices) {
    if (!index.is_constant()) elements *= type.length();
    if (elements == 0 || elements > options.max_elements) return false;
    type = type.element(index.bits());
  }
  const std::optional<std::uint32_t> parts = count_leaves(type);
  if (type.holds_handle() || !parts) return false;
  return pointer.shader().spirv_version() >= 0x10400 || parts == 1 || elements * *parts <= limits::rebuilt_parts;
}

}  // namespace

bool lower_indirect_derefs(Shader& shader, const IndirectOptions& options) {
  Leftovers leftovers;
  const auto is_indirect = [&](Value pointer) { return must_expand(pointer, options); };
  const auto visit = [&](Builder& b, Inst inst) {
    if (inst.is(Op::VectorExtractDynamic, Op::VectorInsertDynamic) && inst.arg(0).type().is_vector()) {
      leftovers.suspect_operands(inst);
      return inst.replace_with(lower_dynamic_lane(b, inst));
    }
    const bool needs_lowering = (inst.is(Op::Load, Op::Store, Op::CopyMemory) && is_indirect(inst.arg(0))) ||
                                (inst.is(Op::CopyMemory, Op::Modf, Op::Frexp) && is_indirect(inst.arg(1)));
    if (!needs_lowering) return;
    for (const Inst access : expand_to_loads_and_stores(inst)) {
      if (!access.is(Op::Load, Op::Store) || !is_indirect(access.arg(0))) continue;
      leftovers.suspect(access.arg(0));
      Expansion(access).run();
    }
  };
  return track_progress(shader, [&] {
    instructions_pass(shader,
                      any_of<Op::Load, Op::Store, Op::CopyMemory, Op::Modf, Op::Frexp, Op::VectorExtractDynamic,
                             Op::VectorInsertDynamic>,
                      visit);
    leftovers.sweep();
  });
}

}  // namespace nacre
