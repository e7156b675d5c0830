// Comparisons. A pattern for "less" also matches "greater" with the operands exchanged.
#pragma once

#include "opt/rules/operators.hpp"

namespace nacre::rules {

constexpr std::array<Rule, 2> opposites(Operator one, Operator other) {
  return {rule(lnot(one(x, y)), other(x, y)), rule(lnot(other(x, y)), one(x, y))};
}

/// These hold for "equal" and "not equal" alike.
constexpr std::array<Rule, 3> equalities(Operator equal) {
  return {
      rule(equal(iadd(x, a), b), equal(x, isub(b, a))),
      rule(equal(isub(x, a), b), equal(x, iadd(a, b))),
      rule(equal(isub(x, y), 0), equal(x, y)),
  };
}

inline constexpr std::array known_comparisons = {
    rule(ieq(x, x), true),
    rule(ine(x, x), false),
    rule(ult(x, x), false),
    rule(ule(x, x), true),
    rule(slt(x, x), false),
    rule(sle(x, x), true),
    rule(flt(x, x), false),
    rule(ult(x, 0), false),
    rule(ule(0, x), true),
    rule(ult(iand(x, a), b), true, ult(a, b)),
    rule(uge(iand(x, a), b), false, ult(a, b)),
};

inline constexpr std::array comparison_rules = join(
    known_comparisons, equalities(ieq), equalities(ine), opposites(ieq, ine), opposites(ult, uge), opposites(slt, sge),
    // With a NaN, "not less" is not "greater or equal".
    opposites(feq, fune), opposites(fne, fueq), opposites(flt, fuge), opposites(fle, fugt),
    for_each({flt, fle, fgt, fge}, [](Operator op) { return rule(op(fneg(x), a), op(fneg(a), x)); }));

}  // namespace nacre::rules
