// Logical operations.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array boolean_rules = {
    rule(lnot(lnot(p)), p),
    rule(land(p, true), p),
    rule(land(p, false), false),
    rule(land(p, p), p),
    rule(land(p, lnot(p)), false),
    rule(lor(p, true), true),
    rule(lor(p, false), p),
    rule(lor(p, p), p),
    rule(lor(p, lnot(p)), true),

    rule(land(lor(p, q), p), p),
    rule(lor(land(p, q), p), p),
    rule(land(land(p, q), p), land(p, q)),
    rule(lor(lor(p, q), p), lor(p, q)),

    rule(leq(p, true), p),
    rule(leq(p, false), lnot(p)),
    rule(leq(p, p), true),
    rule(lne(p, true), lnot(p)),
    rule(lne(p, false), p),
    rule(lne(p, p), false),
    rule(lnot(leq(p, q)), lne(p, q)),
    rule(lnot(lne(p, q)), leq(p, q)),
};

}  // namespace nacre::rules
