#pragma once

#include <vector>

#include "nacre/shader.hpp"

namespace nacre::opt {

/// An EntryPoint's interface variables are its operands from here on.
inline constexpr std::uint32_t first_interface_operand = 3;

inline void drop_erased_from_interfaces(const Shader& shader) {
  std::vector<Value> kept;
  for (const Inst entry : shader.entry_points()) {
    kept.clear();
    for (const Value arg : entry.args())
      if (!arg.is(Op::Erased)) kept.push_back(arg);
    entry.set_args(kept);
  }
}

}  // namespace nacre::opt
