// Wrong rules, which each check must catch.
#include <gtest/gtest.h>

#include <algorithm>

#include "opt/rules/operators.hpp"
#include "rules/checker/prover.hpp"
#include "rules/checker/samples.hpp"

namespace nacre::rules {
namespace {

using test::Instance;

constexpr std::array wrong_for_integers = {
    rule(sdiv(x, a), sshr(x, lowest_bit(a)), is_power_of_two(a)),
    rule(udiv(imul(x, y), y), x),
    rule(slt(x, iadd(x, 1)), true),
    rule(iabs(x), x),
    rule(select(p, q, true), lor(p, q)),
    rule(ult(iand(x, a), b), true, ule(a, b)),
    // The replacement is undefined where the pattern is not.
    rule(shl(shl(x, a), b), shl(x, iadd(a, b))),
    rule(umin(umax(x, a), b), uclamp(x, a, b)),
};

// These show only at a width other than eight.
constexpr std::array wrong_when_wide = {
    rule(iand(x, 255), x),
    rule(uconvert(uconvert(x)), x),
    rule(sconvert(uwiden(x)), sconvert(x)),
};

constexpr std::array wrong_for_floats = {
    rule(fadd(x, 0), x),
    rule(fmul(x, 0), 0),
    rule(fsub(x, x), 0),
    rule(feq(x, x), true),
    rule(lnot(flt(x, y)), fge(x, y)),
};

// Z3 runs out of steps on these, or has no model of them.
constexpr std::array wrong_beyond_z3 = {
    rule(fneg(fsub(x, y)), fsub(y, x)),    rule(fconvert(fconvert(x)), x),
    rule(fdiv(x, a), fmul(x, fdiv(1, a))), rule(fabs(fclamp(x, 0, a)), fclamp(x, 0, a)),
    rule(dot(fneg(x), y), dot(x, y)),
};

constexpr std::array wrong_for_reals = {
    inexact(sqrt(fmul(x, x)), x),
    inexact(fsub(a, fsub(x, b)), fsub(fsub(a, b), x)),
    inexact(fmix(x, y, 1), x),
    inexact(fmul(x, 1.0001), x),
};

template <class Catches>
void expect_caught(std::span<const Rule> planted, Catches catches) {
  for (const Rule& each : planted)
    EXPECT_TRUE(std::ranges::any_of(test::instances_of(each), catches)) << describe(each);
}

bool fails_on_random_values(const Instance& instance) {
  return can_judge(instance) && !try_random_values(instance).counterexample.empty();
}

TEST(PlantedRules, FailOnRandomValues) {
  expect_caught(join(wrong_for_integers, wrong_when_wide, wrong_for_floats, wrong_beyond_z3), fails_on_random_values);
}

TEST(PlantedRules, FailOnAllValues) {
  expect_caught(wrong_for_integers, [](const Instance& instance) {
    return instance.is_scalar() && input_bits(instance) <= 24 && !try_all_values(instance).counterexample.empty();
  });
}

TEST(PlantedRules, FailWithinTheTolerance) { expect_caught(wrong_for_reals, fails_on_random_values); }

TEST(PlantedRules, FailInZ3) {
  if (!test::has_z3()) GTEST_SKIP() << "the build found no Z3 (Debian: libz3-dev)";
  expect_caught(join(wrong_for_integers, wrong_when_wide, wrong_for_floats),
                [](const Instance& instance) { return prove(instance).verdict == test::Proof::Verdict::Refuted; });
}

TEST(RuleLanguage, RefusesMalformedRules) {
  EXPECT_THROW(rule(ineg(x), y), std::logic_error);
  EXPECT_THROW(rule(isub(x, y), iadd(x, ineg(y))), std::logic_error);
  EXPECT_THROW(rule(iabs(x), x, sge(x, 0)), std::logic_error);
  EXPECT_THROW(rule(iadd(x, x), shl(x, 1)), std::logic_error);
}

TEST(RuleLanguage, PrintsRules) {
  EXPECT_EQ(describe(rule(ushr(x, a), 0, uge(a, width_of(x)))),
            "shift_right_logical(x, a) => 0 if ugreater_than_equal(a, width_of(x))");
}

}  // namespace
}  // namespace nacre::rules
