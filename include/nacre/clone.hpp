// Copies code. To copy a whole shader, copy the Shader.
#pragma once

#include "nacre/side_table.hpp"

namespace nacre {

/// Remembers which value stands for which, and gives copies the operands that it remembers.
/// Copying an instruction again overwrites its entry, so one Cloner serves a whole pass.
class Cloner {
 public:
  explicit Cloner(const Shader& shader) : Cloner(shader, shader) {}
  /// Copies from one shader to another, and only reads the first. Interned values go along as they
  /// are needed. Declarations must be cloned or mapped before what uses them, or else while
  /// something that they define is looked up: see missing().
  Cloner(const Shader& source, const Shader& target)
      : copies_(source), target_(target), is_foreign_(&source != &target) {}
  Cloner(const Cloner&) = delete;
  Cloner& operator=(const Cloner&) = delete;
  virtual ~Cloner() = default;

  void map(Value original, Value copy) { copies_[original] = copy.id(); }
  /// What stands for `original`. Within one shader that is itself, if nothing else does.
  Value lookup(Value original) {
    const Id copy = copies_.get(original);
    return copy != 0 ? target_.at(copy).current() : is_foreign_ && original ? import(original) : original;
  }

  /// Copies an instruction, with all that it holds, to `cursor`.
  Inst clone(Inst original, Cursor cursor);
  /// Copies every instruction of `region` to `cursor`. Map the region's phis first.
  void clone_contents(Region region, Cursor cursor);
  /// Gives `to` a copy of each phi of `from`.
  void clone_phis(Value from, Value to);
  /// Copies marks, notes and the source location.
  void clone_attributes(Value from, Value to);

 protected:
  /// clone_contents() copies each instruction by this, so that a subclass can leave code out.
  virtual void visit(Inst original, Cursor cursor) { clone(original, cursor); }
  /// What stands, in another shader, for a declaration that has not been copied.
  virtual Value missing(Value original);

 private:
  Inst clone_head(Inst original, Type type, Cursor cursor);
  void clone_regions(Inst original, Inst copy);
  Value import(Value original);
  Value import_notes(Value first);

  SideTable<Id> copies_;
  const Shader& target_;
  bool is_foreign_;
  detail::PodVector<Value> args_;  // a stack, since importing an operand may need operands
};

}  // namespace nacre
