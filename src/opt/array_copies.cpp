// A local aggregate that is indexed dynamically stays in memory. If it is only ever a copy of
// read-only memory, this reads the original instead. If it is a constant, that becomes its initialiser.
//
//     %a = load %uniform;  store %v, %a
//     %p = access_chain %v, %i                =>      %p = access_chain %uniform, %i
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "nacre/memory.hpp"
#include "nacre/optimize.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/side_table.hpp"
#include "opt/memory_class.hpp"

namespace nacre {
namespace opt {
namespace {

constexpr unsigned deepest_trace = 16;
constexpr unsigned most_traced_parts = 1U << 16U;

// A pointer, and constant indices from there.
struct Origin {
  Value pointer;
  std::vector<std::uint64_t> path;
  bool operator==(const Origin&) const = default;
};

// Push constants and arrays of descriptors must be indexed uniformly, which a local need not be.
bool may_index_freely(Value pointer) {
  const Value root = pointer_root(pointer);
  if (!root.is(Op::Variable) || classify_memory(root) != MemoryClass::ReadOnly || is_volatile_pointer(pointer))
    return false;
  const StorageClass storage = root.type().storage_class();
  return storage == StorageClass::Input
             ? !root.decoration(Decoration::BuiltIn)
             : storage == StorageClass::Uniform && !pointer.has(Mark::NonUniform) && root.type().pointee().is_struct();
}

class OriginTracer {
 public:
  Origin trace(Value value, unsigned depth = 0) {
    if (depth > deepest_trace || parts_left_ == 0) return {};
    --parts_left_;
    if (value.is(Op::CopyLogical)) return trace(value.arg(0), depth + 1);
    if (value.is(Op::Load))
      return !has_ordering_operands(value) && may_index_freely(value.arg(0)) ? origin_of(value.arg(0)) : Origin();
    if (value.is(Op::CompositeExtract)) {
      Origin origin = trace(value.arg(0), depth + 1);
      for (const Value index : value.args(1)) origin.path.push_back(index.bits());
      return origin;
    }
    if (!value.is(Op::CompositeConstruct) || value.arg_count() != value.type().length()) return {};
    Origin whole;
    for (std::uint32_t i = 0; i < value.arg_count(); ++i) {
      Origin part = trace(value.arg(i), depth + 1);
      if (!part.pointer || part.path.empty() || part.path.back() != i) return {};
      part.path.pop_back();
      if (i != 0 && part != whole) return {};
      whole = std::move(part);
    }
    return whole;
  }

 private:
  static Origin origin_of(Value pointer) {
    if (!is_access_chain(pointer) || !pointer.arg(0).is(Op::Variable)) return {pointer, {}};
    Origin origin{pointer.arg(0), {}};
    for (const Value index : pointer.args(1)) {
      if (!index.is(Op::Constant)) return {pointer, {}};
      origin.path.push_back(index.bits());
    }
    return origin;
  }

  unsigned parts_left_ = most_traced_parts;
};

// The type that a chain's indices select in `type`, or no type.
Type part_of(Type type, Inst chain) {
  for (const Value index : chain.args(1)) {
    if (type.is_struct() && !index.is(Op::Constant)) return {};
    type = type.element(index.bits());
  }
  return type;
}

class CopyRemover {
 public:
  explicit CopyRemover(const Shader& shader) : index_(shader) {}

  void run(Function function) {
    copies_.clear();
    walk(function.body(), [&](Inst inst) { visit(inst); });
    for (const Copy& copy : copies_)
      if (copy.store && !copy.is_spoiled) remove(copy);
  }

 private:
  struct Copy {
    Inst variable;
    Inst store;
    std::vector<Inst> chains;
    bool is_spoiled = false;
  };

  Copy* copy_at(Value pointer) {
    const std::uint32_t index = index_.get(pointer);
    return index != 0 ? &copies_[index - 1] : nullptr;
  }

  void visit(Inst inst) {
    if (inst.is(Op::Variable) && inst.arg_count() == 1 && inst.type().pointee().length() != 0 &&
        !is_volatile_step(inst)) {
      copies_.push_back(
          {.variable = inst, .store = {}, .chains = {}, .is_spoiled = inst.type().pointee().holds_handle()});
      index_[inst] = static_cast<std::uint32_t>(copies_.size());
    }
    if (copies_.empty() || (inst.has(Trait::Speculatable) && !inst.type().holds_handle()) || is_debug_info(inst))
      return;
    for_each_operand_holder(inst, [&](Value user) {
      for (std::uint32_t i = 0; i < user.arg_count(); ++i)
        if (Copy* copy = copy_at(user.arg(i))) note_use(*copy, user, i);
    });
  }

  // One whole store, and then only loads through chains, in its region.
  void note_use(Copy& copy, Inst user, std::uint32_t operand) {
    const bool is_whole = user.arg(operand) == copy.variable;
    if (user.is(Op::Store) && operand == 0 && is_whole && !copy.store && user.arg_count() == 2) {
      copy.store = user;
    } else if (is_access_chain(user) && is_whole && copy.store && follows(user, copy.store)) {
      copy.chains.push_back(user);
      index_[user] = index_.get(copy.variable);
    } else if (!user.is(Op::Load) || is_whole || user.arg_count() != 1) {
      copy.is_spoiled = true;
    }
  }

  static bool follows(Inst user, Inst store) {
    Region region = user.parent();
    while (region != store.parent() && !region.owner().is(Op::Function)) region = region.owner().parent();
    return region == store.parent();
  }

  void remove(const Copy& copy) {
    const Value value = copy.store.arg(1);
    if (value.is_constant()) {
      // Nothing else writes it, so it need not start afresh in a loop.
      copy.variable.add_arg(value);
      copy.variable.move_to(Cursor::at_start(copy.variable.function().body()));
      return copy.store.erase();
    }
    const Origin origin = OriginTracer().trace(value);
    if (!origin.pointer) return;
    Type type = origin.pointer.type().pointee();
    std::vector<Value> args = {origin.pointer};
    for (const std::uint64_t index : origin.path) {
      type = type.element(index);
      args.push_back(value.shader().u32(static_cast<std::uint32_t>(index)));
    }
    for (const Inst chain : copy.chains)
      if (part_of(type, chain) != chain.type().pointee()) return;

    const std::size_t prefix = args.size();
    for (const Inst chain : copy.chains) {
      args.resize(prefix);
      for (const Value index : chain.args(1)) args.push_back(index);
      chain.rewrite(Op::AccessChain, args);
      chain.set_type(value.shader().pointer_type(origin.pointer.type().storage_class(), chain.type().pointee()));
    }
  }

  std::vector<Copy> copies_;
  SideTable<std::uint32_t> index_;
};

}  // namespace
}  // namespace opt

bool propagate_array_copies(Shader& shader) {
  if (!shader.may_have(Op::Variable)) return false;
  return track_progress(shader, [&] {
    opt::CopyRemover remover(shader);
    for (const Function function : shader.functions()) remover.run(function);
  });
}

}  // namespace nacre
