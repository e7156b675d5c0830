// Which regions a forward sweep is inside, and so which values it may use.
#pragma once

#include "nacre/control_flow.hpp"
#include "nacre/side_table.hpp"

namespace nacre::opt {

class OpenScopes {
 public:
  explicit OpenScopes(const Shader& shader) : is_open_(shader) {}

  /// For regions, and for loops, whose parameters outlive their body.
  void open(Value container) { is_open_[container] = true; }
  void close(Value container) { is_open_[container] = false; }
  bool is_open(Value container) const { return is_open_.get(container); }

  /// For a value that the sweep has passed.
  bool can_use(Value value) const {
    if (value.is_global() || is_open(scope_of(value))) return true;
    return value.is(Op::Phi) && value.owner().is(Op::Region) && !value.owner().prev() && is_open(value.owner().owner());
  }

 private:
  SideTable<bool> is_open_;
};

}  // namespace nacre::opt
