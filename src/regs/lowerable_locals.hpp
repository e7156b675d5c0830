// Finds the function variables that can become registers.
#pragma once

#include "nacre/side_table.hpp"

namespace nacre::regs {

/// Whether a type's parts get registers, or elements of a register, of their own.
inline bool is_split(Type type) { return type.is(Op::TypeStruct, Op::TypeArray, Op::TypeMatrix); }

class LowerableLocals {
 public:
  /// An access is written out part by part, so its size needs a limit.
  static constexpr std::uint32_t most_parts_in_an_access = 1U << 12U;

  struct Size {
    std::uint32_t parts;  ///< The type itself included. Zero if registers cannot hold it.
    bool holds_pointer;
  };

  explicit LowerableLocals(const Shader& shader) : roots_(shader) {}

  /// Returns whether the function has any.
  bool find_in(Function function);
  /// Whether `pointer` is such a variable or points into one.
  bool contains(Value pointer) const {
    const Id root = pointer ? roots_.get(pointer) : 0;
    return root != 0 && roots_.get(pointer.shader().at(root)) != 0;
  }
  Size size_of(Type type);

 private:
  void visit(Inst inst);
  bool is_plain_access(Inst inst, std::uint32_t operand);
  void escape(Value pointer);

  SideTable<Id> roots_;  // a variable that escapes loses its own entry
  SparseTable<Size> sizes_;
  std::uint32_t count_ = 0;
};

}  // namespace nacre::regs
