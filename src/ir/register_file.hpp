// What the ways out of SSA share.
#pragma once

#include "nacre/registers.hpp"

namespace nacre {

/// The marks of a value that a read of its register must carry.
inline constexpr Mark read_marks = Mark::RelaxedPrecision | Mark::NonUniform;

/// Declares registers at the start of a function, in order, so that they are in scope wherever its
/// code is later moved.
class RegisterFile {
 public:
  explicit RegisterFile(Function function) : body_(function.body()) {}

  /// A register with the type, name and precision of `model`.
  Register declare_for(Value model, bool is_uniform = false);

 private:
  Region body_;
  Inst last_;
};

/// Whether a value can be kept in a register.
bool can_have_register(Value value);

/// Reads `reg` at `cursor`, in the stead of `value`.
Value read_for(Value value, Register reg, Cursor cursor, Value location);
void write_at(Cursor cursor, Register reg, Value value, Value location);

/// Where the phis of a construct or a region come into scope.
inline Cursor arrival_of(Value target) {
  return target.is(Op::Region) ? Cursor::at_start(Region(target)) : Cursor::after(target);
}

/// Gives each phi of `target` that can have one a register of its own. `exits` are all the exits to
/// `target`, and `write_before` says in front of which instruction an exit's writes go.
void replace_phis_with_registers(Value target, Values exits, RegisterFile& file, Inst (*write_before)(Inst exit));

/// The same for every target in a function.
void replace_phis_with_registers(Function function, Inst (*write_before)(Inst exit));

}  // namespace nacre
