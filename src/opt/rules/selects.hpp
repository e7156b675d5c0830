// Selects. opt/composites.cpp takes those with a constant condition or equal choices.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array plain_select_rules = {
    rule(select(p, true, false), p),
    rule(select(p, false, true), lnot(p)),
    rule(select(p, q, false), land(p, q)),
    rule(select(p, true, q), lor(p, q)),
    rule(select(p, q, p), land(p, q)),
    rule(select(p, p, q), lor(p, q)),
    rule(select(lnot(p), x, y), select(p, y, x)),
    rule(select(splat(p), x, y), select(p, x, y)),
    rule(select(p, select(p, x, y), z), select(p, x, z)),
    rule(select(p, x, select(p, y, z)), select(p, x, z)),

    rule(select(ieq(x, y), x, y), y),
    rule(select(ine(x, y), x, y), x),
    rule(select(ult(x, y), x, y), umin(x, y)),
    rule(select(ult(x, y), y, x), umax(x, y)),
    rule(select(slt(x, y), x, y), smin(x, y)),
    rule(select(slt(x, y), y, x), smax(x, y)),
    rule(select(slt(x, 0), ineg(x), x), iabs(x)),
    inexact(select(flt(x, y), x, y), fmin(x, y)),
    inexact(select(flt(x, y), y, x), fmax(x, y)),
    inexact(select(flt(x, 0), fneg(x), x), fabs(x)),
};

// An operation on a choice between constants is a choice between its results.
inline constexpr std::array select_rules =
    join(plain_select_rules,
         for_each({ieq,  ine, ult, ule, ugt, uge,  slt,  sle,  sgt, sge,  feq,
                   fune, flt, fle, fgt, fge, iadd, imul, iand, ior, fadd, fmul},
                  [](Operator op) { return rule(op(select(p, a, b), c), select(p, op(a, c), op(b, c))); }),
         for_each({ineg, inot, fneg, bitcast, utof, stof},
                  [](Operator op) { return rule(op(select(p, a, b)), select(p, op(a), op(b))); }));

}  // namespace nacre::rules
