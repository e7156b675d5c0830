// Conversions and bitcasts. A rule that gives `x` applies only where `x` is as wide as the result.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

inline constexpr std::array chained_conversions = {
    rule(bitcast(bitcast(x)), x),
    rule(bitcast(bitcast(x)), bitcast(x)),

    // Widening loses nothing.
    rule(uconvert(uwiden(x)), x),
    rule(uconvert(swiden(x)), x),
    rule(sconvert(uwiden(x)), x),
    rule(sconvert(swiden(x)), x),
    rule(fconvert(fwiden(x)), x),
    rule(uconvert(uwiden(x)), uconvert(x)),
    rule(sconvert(swiden(x)), sconvert(x)),
    rule(fconvert(fwiden(x)), fconvert(x)),
};

// These operations take their operands' bits, and do not mind the signedness of their types.
inline constexpr std::array conversion_rules = join(
    chained_conversions,
    for_each({iadd, isub, imul, sdiv, smod, iand, ior, ixor, shl, ushr, sshr, umin, umax,
              smin, smax, ieq,  ine,  ult,  ule,  ugt, uge,  slt, sle,  sgt,  sge},
             [](Operator op) { return rule(op(sign_cast(x), y), op(x, y)); }),
    for_each({isub, sdiv, smod, shl, ushr, sshr}, [](Operator op) { return rule(op(x, sign_cast(y)), op(x, y)); }),
    for_each({ineg, inot, utof, stof, uconvert, sconvert}, [](Operator op) { return rule(op(sign_cast(x)), op(x)); }));

}  // namespace nacre::rules
