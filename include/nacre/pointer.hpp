// The pointer view, the uses of a variable, and edits to loads and stores.
//
// After lower-explicit-io a buffer is reached through two instructions of Nacre's own:
//
//     %p: ptr<StorageBuffer, vec2<f32>> = byte_address @buffer, %offset, 8     8 divides the offset
//     %n: u32 = buffer_size @buffer                                            in bytes
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nacre/builder.hpp"
#include "nacre/memory.hpp"
#include "nacre/side_table.hpp"

namespace nacre {

/// A pointer as its root and every index from there, however many access chains it took.
struct PointerPath {
  explicit PointerPath(Value pointer);

  /// As pointer_root().
  Value root;
  std::vector<Value> indices;
  /// NonUniform, if any step has it.
  Mark marks = Mark::None;

  /// The pointer that the indices from `first` up to `end` give from `base`.
  Value follow(Builder& builder, Value base, std::size_t first = 0, std::size_t end = SIZE_MAX) const;
};

/// The optional operands of a load or a store.
struct MemoryOperands {
  std::uint32_t mask = 0;
  std::uint32_t alignment = 0;
  Value available_scope = {};
  Value visible_scope = {};

  /// Those that apply to operand `pointer` of a Load, Store or CopyMemory.
  static MemoryOperands of(Inst access, std::uint32_t pointer = 0);
  /// The least that an access needs: a physical pointer must state its alignment.
  static MemoryOperands required_for(Value pointer);
  /// Those for an access to a part of the same memory.
  MemoryOperands for_part(Type part) const;

  Value load(Builder& builder, Value pointer) const;
  Inst store(Builder& builder, Value pointer, Value value) const;
};

/// Whether `op` is an atomic operation. Its operands start with a pointer, a scope and semantics.
inline bool is_atomic(Op op) { return has_trait(op, Trait::Divergent) && name_of(op).starts_with("atomic_"); }

/// A struct, array or matrix.
inline bool is_aggregate(Type type) { return type.is_struct() || type.is_array() || type.is_matrix(); }

/// How many parts that are no aggregates a value has. Nothing if that is above `most`, or not known.
std::optional<std::uint32_t> count_leaves(Type type, std::uint32_t most = UINT32_MAX);

/// Whether it is a composite whose length is known.
inline bool can_split(Type type) { return type.is_struct() || type.length() != 0; }
/// Replaces a Load or Store of such a type by one for each part, and returns those.
std::vector<Inst> split_access(Inst access);

/// Replaces a CopyMemory by a load and a store, or a Modf or Frexp by one that writes to a new local
/// variable and a store. Returns the loads and stores. Any other instruction gives only itself.
std::vector<Inst> expand_to_loads_and_stores(Inst inst);

/// Types for Function and Private variables, which may have no offsets, strides or built-in members.
class PlainTypes {
 public:
  static bool has_layout(Type type);
  /// The same shape with no decorations. It may declare structs.
  Type of(Type type);
  /// `value` in another type of the same shape.
  static Value convert(Builder& builder, Value value, Type type);

 private:
  SparseTable<Id> structs_;
};

/// Where a variable is used.
struct VariableUses {
  struct Access {
    Inst user;
    std::uint32_t operand;
    Value pointer() const { return user.arg(operand); }
    bool writes() const { return user.is(Op::Store, Op::CopyMemory) ? operand == 0 : user.is(Op::Modf, Op::Frexp); }
  };

  Value variable;
  /// The access chains and copies that lead into it, in program order.
  std::vector<Inst> pointers;
  /// Every other use of those and of the variable, in program order, but for debug information.
  std::vector<Access> accesses;
  std::vector<Access> descriptions;  ///< The uses by debug information.

  /// The functions that use it, in order.
  std::vector<Function> functions() const;
  /// Whether anything but Load, Store, CopyMemory, Modf or Frexp has its address.
  bool escapes() const;
  /// Gives `pointers` the types that follow from the variable's, after a change to that.
  void retype_pointers() const;
};

/// The uses of each of `variables`, from one walk over the shader. They may be pointer parameters too.
std::vector<VariableUses> find_uses(Values variables);
/// The same, after expand_to_loads_and_stores() on each access, and split_access() on each whose
/// pointer `must_split`, if given, accepts.
std::vector<VariableUses> find_loads_and_stores(Values variables, bool (*must_split)(Value pointer) = nullptr);

/// The Private variables that could be locals as far as their types go: none escapes or is exported.
std::vector<VariableUses> find_movable_variables(const Shader& shader);
/// Replaces each of those variables by a local in each function that uses it, in their order. The
/// caller has made sure that no value passes through them from one call to another.
void move_into_functions(const std::vector<VariableUses>& variables);

}  // namespace nacre
