// Bitwise operations and shifts. A shift by the width or more is undefined, so two shifts do not
// always add up.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

/// Whether a number is some ones with zeros above them.
constexpr Expression is_low_mask(const Expression& number) { return is_power_of_two(iadd(number, 1)); }

inline constexpr std::array bit_rules = {
    rule(iand(x, 0), 0),
    rule(iand(x, -1), x),
    rule(iand(x, x), x),
    rule(iand(x, inot(x)), 0),
    rule(ior(x, 0), x),
    rule(ior(x, -1), -1),
    rule(ior(x, x), x),
    rule(ior(x, inot(x)), -1),
    rule(ixor(x, 0), x),
    rule(ixor(x, -1), inot(x)),
    rule(ixor(x, x), 0),
    rule(inot(inot(x)), x),
    rule(ixor(ixor(x, y), y), x),
    rule(iand(ior(x, y), x), x),
    rule(ior(iand(x, y), x), x),

    // Masks that meet.
    rule(iand(iand(x, a), b), iand(x, iand(a, b))),
    rule(ior(ior(x, a), b), ior(x, ior(a, b))),
    rule(ixor(ixor(x, a), b), ixor(x, ixor(a, b))),
    rule(iand(iadd(x, a), b), iand(x, b), land(is_low_mask(b), ieq(iand(a, b), 0))),

    // Shifts.
    rule(shl(x, 0), x),
    rule(ushr(x, 0), x),
    rule(sshr(x, 0), x),
    rule(shl(shl(x, a), b), shl(x, iadd(a, b)), ult(a, isub(width_of(x), b))),
    rule(ushr(ushr(x, a), b), ushr(x, iadd(a, b)), ult(a, isub(width_of(x), b))),
    rule(sshr(sshr(x, a), b), sshr(x, iadd(a, b)), ult(a, isub(width_of(x), b))),
    rule(ushr(shl(x, a), a), iand(x, ushr(-1, a))),
    rule(shl(ushr(x, a), a), iand(x, shl(-1, a))),

    // A mask that the shift makes needless.
    rule(iand(ushr(x, a), b), ushr(x, a), ieq(shl(inot(b), a), 0)),

    // A shift and a mask take out a field.
    rule(iand(ushr(x, a), b), ufield(x, a, bit_count(b)), land(is_low_mask(b), ule(b, ushr(-1, a)))),
    rule(iand(sshr(x, a), b), ufield(x, a, bit_count(b)), land(is_low_mask(b), ule(b, ushr(-1, a)))),
    rule(ushr(iand(x, b), a), ufield(x, a, bit_count(ushr(b, a))), is_low_mask(ushr(b, a))),
};

}  // namespace nacre::rules
