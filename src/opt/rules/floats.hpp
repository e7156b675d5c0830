// Float arithmetic. An exact rule keeps the sign of a zero, infinities, and whether the result is a
// NaN. So x + 0 stays, since -0 + 0 is 0, and so does x * 0.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array exact_float_rules = {
    rule(fadd(x, -0.0), x),
    rule(fsub(x, 0), x),
    rule(fsub(-0.0, x), fneg(x)),
    rule(fmul(x, 1), x),
    rule(fmul(x, -1), fneg(x)),
    rule(scale(x, 1), x),
    rule(scale(x, -1), fneg(x)),
    rule(fmul(x, splat(y)), scale(x, y)),
    rule(fdiv(x, 1), x),
    // Only a power of two has an exact reciprocal.
    rule(fdiv(x, a), fmul(x, fdiv(1, a)), feq(fma(a, fdiv(1, a), -1), 0)),

    // Negation.
    rule(fneg(fneg(x)), x),
    rule(fadd(x, fneg(y)), fsub(x, y)),
    rule(fsub(x, fneg(y)), fadd(x, y)),
    rule(fmul(fneg(x), fneg(y)), fmul(x, y)),
    rule(fdiv(fneg(x), fneg(y)), fdiv(x, y)),
    rule(fmul(fneg(x), a), fmul(x, fneg(a))),
    rule(scale(fneg(x), a), scale(x, fneg(a))),
    rule(scale(a, fneg(x)), scale(fneg(a), x)),
    rule(fneg(fmul(x, a)), fmul(x, fneg(a))),
};

inline constexpr std::array inexact_float_rules = {
    inexact(fadd(x, 0), x),
    inexact(fsub(0, x), fneg(x)),
    inexact(fsub(x, x), 0),
    inexact(fmul(x, 0), 0),
    inexact(scale(x, 0), 0),
    inexact(scale(0, x), 0),
    inexact(fdiv(0, x), 0),
    inexact(fdiv(x, x), 1),
    inexact(fdiv(x, a), fmul(x, fdiv(1, a))),
    inexact(fneg(fsub(x, y)), fsub(y, x)),
    inexact(fneg(fadd(x, a)), fsub(fneg(a), x)),

    // Terms that cancel.
    inexact(fadd(fsub(x, y), y), x),
    inexact(fsub(fadd(x, y), y), x),
    inexact(fsub(x, fsub(x, y)), y),
    inexact(fmul(fdiv(x, y), y), x),
    inexact(fdiv(fmul(x, y), y), x),

    // Constants that meet. A product that underflows would lose `x`.
    inexact(fadd(fadd(x, a), b), fadd(x, fadd(a, b))),
    inexact(fadd(fsub(x, a), b), fadd(x, fsub(b, a))),
    inexact(fadd(fsub(a, x), b), fsub(fadd(a, b), x)),
    inexact(fsub(fadd(x, a), b), fadd(x, fsub(a, b))),
    inexact(fsub(fsub(x, a), b), fsub(x, fadd(a, b))),
    inexact(fsub(fsub(a, x), b), fsub(fsub(a, b), x)),
    inexact(fsub(a, fadd(x, b)), fsub(fsub(a, b), x)),
    inexact(fmul(fmul(x, a), b), fmul(x, fmul(a, b)), fne(fmul(a, b), 0)),
    inexact(fmul(fdiv(a, x), b), fdiv(fmul(a, b), x), fne(fmul(a, b), 0)),
    inexact(scale(scale(x, a), b), scale(x, fmul(a, b)), fne(fmul(a, b), 0)),
};

}  // namespace nacre::rules
