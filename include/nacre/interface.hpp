// Entry points and global variables, with the bookkeeping that SPIR-V asks for.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "nacre/debug_info.hpp"

namespace nacre {

class EntryPoint : public Value {
 public:
  EntryPoint() = default;
  explicit EntryPoint(Value declaration) : Value(declaration) {}

  ExecutionModel stage() const { return literal<ExecutionModel>(0); }
  Function main() const { return Function(arg(1)); }
  std::string_view entry_name() const { return arg(2).text(); }
  /// Its inputs and outputs and, from SPIR-V 1.4, every other global variable that it uses.
  Operands variables() const { return args(3); }
  bool lists(Value variable) const;
  /// main(), and then each function that it calls, directly or not.
  std::vector<Function> functions() const;
};

inline Chain<EntryPoint> each_entry_point(const Shader& shader) {
  return Chain<EntryPoint>(shader.entry_points().first());
}

/// Calls `visit` for each function that `inst` calls or otherwise needs. Debug information needs none.
template <class Visit>
void for_each_named_function(Inst inst, Visit&& visit) {
  if (!inst.has(Trait::Convergent, Trait::Header) || is_debug_info(inst)) return;
  for (const Value arg : inst.args())
    if (arg.is(Op::Function)) visit(Function(arg));
}

/// Whether one entry point lists both variables.
bool share_entry_point(Value a, Value b);

/// The global variables of a storage class, in order.
std::vector<Value> global_variables(const Shader& shader, StorageClass storage);
/// The inputs or outputs of `stages`, less any that another stage shares.
std::vector<Value> stage_variables(const Shader& shader, StorageClass storage,
                                   std::initializer_list<ExecutionModel> stages);

/// Once code uses it, pass it to list_in_entry_points().
Value add_global_variable(Shader& shader, StorageClass storage, Type type, std::string_view name = {});
/// Adds each of `variables` to the entry points that use it and so must list it.
void list_in_entry_points(Values variables);
/// Call it after erasing variables or functions. It takes them out of entry points and debug information.
void forget_erased_globals(const Shader& shader);

/// How many locations an input or output of this type takes.
std::uint64_t location_count(Type type);

/// The locations of an input or an output, or of one member of a block.
struct InterfaceSlot {
  Value variable;
  std::optional<std::uint32_t> member;
  std::uint64_t location;
  std::uint64_t count;
};
/// None for a built-in. An outer array over vertices counts as locations, unless it is PerVertexKHR.
std::vector<InterfaceSlot> interface_slots(Value variable);

/// Declares the capabilities for computing with the 8- and 16-bit numbers in `type`. A module may
/// have had only those for storing them.
void allow_arithmetic(Type type);
/// Whether it has them already.
bool allows_arithmetic(Type type);

}  // namespace nacre
