// Copies code within a shader. To copy a whole shader, copy the Shader.
#pragma once

#include "nacre/side_table.hpp"

namespace nacre {

/// Remembers which value stands for which, and gives copies the operands that it remembers.
/// Copying an instruction again overwrites its entry, so one Cloner serves a whole pass.
class Cloner {
 public:
  explicit Cloner(const Shader& shader) : copies_(shader) {}

  void map(Value original, Value copy) { copies_[original] = copy.id(); }
  /// What stands for `original`: itself if nothing does.
  Value lookup(Value original) const {
    const Id copy = copies_.get(original);
    return copy != 0 ? original.shader().at(copy).current() : original;
  }

  /// Copies an instruction, with all that it holds, to `cursor`.
  Inst clone(Inst original, Cursor cursor);
  /// Copies every instruction of `region` to `cursor`. Map the region's phis first.
  void clone_contents(Region region, Cursor cursor);

 private:
  void clone_phis(Value from, Value to);

  SideTable<Id> copies_;
  detail::PodVector<Value> args_;
};

}  // namespace nacre
