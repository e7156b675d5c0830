// Integer arithmetic, which wraps.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array integer_rules = {
    rule(iadd(x, 0), x),
    rule(isub(x, 0), x),
    rule(isub(x, x), 0),
    rule(isub(0, x), ineg(x)),
    rule(isub(-1, x), inot(x)),
    rule(imul(x, 0), 0),
    rule(imul(x, 1), x),
    rule(imul(x, -1), ineg(x)),

    // Negation.
    rule(ineg(ineg(x)), x),
    rule(ineg(isub(x, y)), isub(y, x)),
    rule(iadd(x, ineg(y)), isub(x, y)),
    rule(isub(x, ineg(y)), iadd(x, y)),
    rule(imul(ineg(x), ineg(y)), imul(x, y)),
    rule(iabs(ineg(x)), iabs(x)),
    rule(iabs(iabs(x)), iabs(x)),

    // Terms that cancel.
    rule(iadd(isub(x, y), y), x),
    rule(isub(iadd(x, y), y), x),
    rule(isub(x, isub(x, y)), y),

    // Constants that meet.
    rule(iadd(iadd(x, a), b), iadd(x, iadd(a, b))),
    rule(iadd(isub(x, a), b), iadd(x, isub(b, a))),
    rule(iadd(isub(a, x), b), isub(iadd(a, b), x)),
    rule(isub(iadd(x, a), b), iadd(x, isub(a, b))),
    rule(isub(isub(x, a), b), isub(x, iadd(a, b))),
    rule(isub(isub(a, x), b), isub(isub(a, b), x)),
    rule(isub(a, iadd(x, b)), isub(isub(a, b), x)),
    rule(isub(a, isub(x, b)), isub(iadd(a, b), x)),
    rule(isub(a, isub(b, x)), iadd(x, isub(a, b))),
    rule(imul(imul(x, a), b), imul(x, imul(a, b))),
    rule(shl(imul(x, a), b), imul(x, shl(a, b))),

    // Division. A signed one rounds towards zero, so it is no shift.
    rule(udiv(x, 1), x),
    rule(sdiv(x, 1), x),
    rule(sdiv(x, -1), ineg(x)),
    rule(udiv(x, a), ushr(x, lowest_bit(a)), is_power_of_two(a)),
    rule(umod(x, a), iand(x, isub(a, 1)), is_power_of_two(a)),
    rule(smod(x, 1), 0),
    rule(srem(x, 1), 0),

    // Minimum and maximum.
    rule(umin(x, x), x),
    rule(umax(x, x), x),
    rule(smin(x, x), x),
    rule(smax(x, x), x),
    rule(umin(x, 0), 0),
    rule(umax(x, 0), x),
    rule(umin(umax(x, a), b), uclamp(x, a, b), ule(a, b)),
    rule(umax(umin(x, b), a), uclamp(x, a, b), ule(a, b)),
    rule(smin(smax(x, a), b), sclamp(x, a, b), sle(a, b)),
    rule(smax(smin(x, b), a), sclamp(x, a, b), sle(a, b)),
};

}  // namespace nacre::rules
