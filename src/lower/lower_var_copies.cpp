// Copies aggregates leaf by leaf, for back ends that load and store only scalars and vectors.
//
//     %v: @S = load %from     =>     %a = load from.a;  %b = load from.b
//     store %to, %v                  store to.a, %a;    store to.b, %b
//
// A load is a snapshot, so the leaves are all read where it stood. A long copy becomes a loop, and
// goes through a local variable where the source might change before the loop is through.
#include <map>

#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

constexpr std::uint32_t most_unrolled_leaves = 32;

bool is_long(Type type) { return !count_leaves(type, most_unrolled_leaves); }

Value without_logical_copies(Value value) {
  while (value.is(Op::CopyLogical)) value = value.arg(0);
  return value;
}

bool is_aggregate_copy(Inst inst) {
  if (inst.is(Op::CopyMemory)) return is_aggregate(inst.arg(0).type().pointee()) && inst.arg(1).type().pointee();
  if (!inst.is(Op::Store) || !is_aggregate(inst.arg(1).type())) return false;
  const Value load = without_logical_copies(inst.arg(1));
  return load.is(Op::Load) && load.arg(0).type().pointee() && inst.arg(0).type().pointee();
}

// Two objects of one shape in one variable are the same or apart. Only memory with a layout can be
// seen through pointers that partly overlap.
bool may_overlap(Value a, Value b) {
  const auto has_layout = [](Value pointer) {
    const StorageClass storage = pointer.type().storage_class();
    return storage == StorageClass::StorageBuffer || storage == StorageClass::PhysicalStorageBuffer ||
           storage == StorageClass::Uniform || pointer_root(pointer).decoration(Decoration::Aliased);
  };
  const bool share_variable = pointer_root(a) == pointer_root(b) && pointer_root(a).type().pointee().is_struct();
  return has_layout(a) && has_layout(b) && !share_variable;
}

bool is_unchanged_between(Inst load, Inst store) {
  constexpr unsigned longest_search = 32;
  Inst inst = load.next();
  for (unsigned i = 0; i < longest_search && inst && !inst.has(Trait::Writes, Trait::Construct); ++i)
    inst = inst.next();
  return inst == store;
}

struct Place {
  Value pointer;
  MemoryOperands operands = {};

  static Place of(Inst access) { return {access.arg(0), MemoryOperands::of(access)}; }
  Type type() const { return pointer.type().pointee(); }
  Place part(Builder& b, Value index) const {
    const Value inner = b.access(pointer, {index});
    return {inner, operands.for_part(inner.type().pointee())};
  }
};

void copy_memory(Builder& b, const Place& to, const Place& from) {
  const Type type = from.type();
  const auto copy_part = [&](Value index) {
    const Place source = from.part(b, index);
    copy_memory(b, to.part(b, index), source);
  };
  if (!is_aggregate(type)) {
    to.operands.store(b, to.pointer, from.operands.load(b, from.pointer));
  } else if (type.is(Op::TypeArray) && is_long(type)) {
    b.for_range(type.arg(1), copy_part);
  } else {
    for (std::uint32_t i = 0; i < type.length(); ++i) copy_part(b.shader().u32(i));
  }
}

class CopyLowering {
 public:
  explicit CopyLowering(Shader& shader) : shader_(shader) {}

  void run() {
    std::vector<Inst> stores;
    walk(shader_, [&](Inst inst) {
      if (is_aggregate_copy(inst)) stores.push_back(inst);
    });
    if (stores.empty()) return;
    for (Inst& store : stores) store = expand_to_loads_and_stores(store).back();
    for (const Inst store : stores) is_long(store.arg(1).type()) ? copy_by_loop(store) : copy_unrolled(store);
    leftovers_.sweep();
    replace_volatile_loads();
  }

 private:
  void copy_unrolled(Inst store) {
    const Value value = without_logical_copies(store.arg(1));
    leftovers_.suspect(store.arg(1));
    if (value.is(Op::Load)) split_to_leaves(value);
    store.set_arg(1, value.current());  // its type may differ, but not its leaves'
    split_to_leaves(store);
  }

  void split_to_leaves(Inst access) {
    if (!is_aggregate(access.arg(0).type().pointee())) return;
    leftovers_.suspect(access.is(Op::Load) ? access : access.arg(1));
    for (const Inst part : split_access(access)) split_to_leaves(part);
  }

  void copy_by_loop(Inst store) {
    const Inst load = without_logical_copies(store.arg(1));
    const bool is_direct =
        is_unchanged_between(load, store) && !may_overlap(load.arg(0), store.arg(0)) && !is_volatile(load);
    const Place from = is_direct ? Place::of(load) : Place{snapshot_of(load)};
    Builder b = Builder::replacing(store);
    copy_memory(b, Place::of(store), from);
    leftovers_.suspect(store.arg(1));
    store.erase();
  }

  Value snapshot_of(Inst load) {
    Value& snapshot = snapshots_[load.id()];
    if (snapshot) return snapshot;
    Builder b = Builder::replacing(load);
    snapshot = b.variable(plain_types_.of(load.type()));
    const Type leaf = load.type().without_arrays();
    if (leaf.is_pointer()) snapshot.decorate(Decoration::AliasedPointer);
    copy_memory(b, {snapshot}, Place::of(load));
    return snapshot;
  }

  // The snapshot has done a volatile load's reading, so whatever else uses its value gets the snapshot's.
  void replace_volatile_loads() {
    std::vector<Value> values;
    for (const auto& [id, snapshot] : snapshots_) {
      const Inst load = shader_.at(id);
      if (!load.is(Op::Load) || !is_volatile(load)) continue;
      Builder b = Builder::replacing(load);
      load.replace_with(values.emplace_back(b.emit(Op::CopyLogical, load.type(), {b.load(snapshot)})));
      leftovers_.suspect(values.back());
    }
    // A conversion may take an instruction for each part, so only those that are used are made.
    leftovers_.sweep();
    for (const Value value : values) {
      if (value.is_removed()) continue;
      Builder b = Builder::replacing(value);
      value.replace_with(PlainTypes::convert(b, value.arg(0), value.type()));
    }
  }

  Shader& shader_;
  Leftovers leftovers_;
  std::map<Id, Value> snapshots_;
  PlainTypes plain_types_;
};

}  // namespace

bool lower_var_copies(Shader& shader) {
  return track_progress(shader, [&] { CopyLowering(shader).run(); });
}

}  // namespace nacre
