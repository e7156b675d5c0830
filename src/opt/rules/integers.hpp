// Integer arithmetic, which wraps.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array integer_rules = {
    rule(iadd(x, 0), x),
    rule(isub(x, 0), x),
    rule(imul(x, 0), 0),
    rule(imul(x, 1), x),
};

}  // namespace nacre::rules
