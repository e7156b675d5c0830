// Short descriptions of code, so that a test can state just what must hold and leave the rest free.
#pragma once

#include <functional>
#include <string>

#include "nacre/shader.hpp"

namespace nacre::test {

/// A pointer as "name[2][?]": its variable, or its block if that has no name, and its indices.
std::string place_of(Value pointer);

/// The chosen instructions in order, within the constructs that hold them:
/// "store slot[?]; if { control_barrier }; loop { load x }".
std::string outline(const Shader& shader, const std::function<bool(Inst)>& is_chosen);

/// How a float is computed, such as "fadd!(1, fmul(x, y))", where "!" is NoContraction and "~" is
/// RelaxedPrecision. Operands that commute are sorted. A float made from bits is named by their load.
std::string expression(Value value);

/// What the last store to a place stores. Throws if there is none.
Value stored_in(const Shader& shader, const std::string& place);

}  // namespace nacre::test
