// Every rule goes through every check that suits it. docs/rules.md describes them.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "opt/rules/matcher.hpp"
#include "rules/checker/prover.hpp"
#include "rules/checker/samples.hpp"
#include "rules/checker/trial.hpp"

namespace nacre::test {
namespace {

using rules::all_rules;
using Verdict = Proof::Verdict;

// Two bytes and a boolean are always tried in full, and three bytes where there is no proof.
constexpr unsigned few_bits = 17;
constexpr unsigned most_bits = 25;

bool is_enumerable(const Instance& instance, unsigned limit) {
  return instance.is_scalar() && !instance.rule->is_inexact && input_bits(instance) <= limit;
}

bool has_only_bytes(const Instance& instance) {
  return std::ranges::all_of(instance.shapes, [](eval::Shape shape) { return shape.width <= 8; });
}

TEST(Rules, HoldOnTheEvaluator) {
  for (const Rule& rule : all_rules()) {
    std::uint64_t cases = 0;
    for (const Instance& instance : instances_of(rule)) {
      if (!can_judge(instance)) continue;
      const Evidence evidence =
          is_enumerable(instance, few_bits) ? try_all_values(instance) : try_random_values(instance);
      EXPECT_EQ(evidence.counterexample, "") << instance.describe();
      cases += evidence.cases;
    }
    EXPECT_GT(cases, 0U) << "nothing tests " << describe(rule);
  }
}

TEST(Rules, AreProvedOrExhaustedAtEightBits) {
  for (const Rule& rule : all_rules()) {
    for (const Instance& instance : instances_of(rule)) {
      if (!has_only_bytes(instance) || !instance.is_scalar() || is_enumerable(instance, few_bits)) continue;
      if (prove(instance).verdict == Verdict::Proved) continue;
      ASSERT_TRUE(is_enumerable(instance, most_bits)) << instance.describe();
      EXPECT_EQ(try_all_values(instance).counterexample, "") << instance.describe();
    }
  }
}

TEST(Rules, HoldInZ3) {
  if (!has_z3()) GTEST_SKIP() << "the build found no Z3 (Debian: libz3-dev)";
  std::map<std::string, unsigned> tally;
  for (const Rule& rule : all_rules()) {
    unsigned proved = 0;
    bool is_open = false;
    // Instances come narrowest first, and a wider one would be no easier.
    for (const Instance& instance : instances_of(rule)) {
      if (!instance.is_scalar() || is_open) continue;
      const Proof proof = prove(instance);
      EXPECT_NE(proof.verdict, Verdict::Refuted) << instance.describe() << '\n' << proof.counterexample;
      is_open = proof.verdict != Verdict::Proved;
      proved += is_open ? 0 : 1;
    }
    const char* outcome = proved == 0 ? "not proved" : is_open ? "proved at some widths" : "proved at all widths";
    ++tally[rule.is_inexact ? "inexact" : outcome];
  }
  for (const auto& [outcome, count] : tally) std::printf("%u rules are %s\n", count, outcome.c_str());
  EXPECT_GT(tally["proved at all widths"], all_rules().size() / 2);
}

TEST(Rules, FireInTheOptimizerAndKeepTheMeaning) {
  constexpr unsigned least_trials = 24;
  constexpr unsigned most_trials = 400;
  Random random(1);
  for (std::size_t i = 0; i < all_rules().size(); ++i) {
    const std::vector<Instance> instances = instances_of(all_rules()[i]);
    ASSERT_FALSE(instances.empty()) << "no types suit " << describe(all_rules()[i]);
    const rules::FiringCounts counts;
    for (unsigned trial = 0; trial < (counts[i] < 4 ? most_trials : least_trials); ++trial) {
      const Instance& instance = instances[random.below(instances.size())];
      ASSERT_EQ(try_in_optimizer(instance, random), "") << instance.describe();
    }
    EXPECT_GT(counts[i], 0U) << "never fires: " << describe(all_rules()[i]);
  }
}

// Otherwise a rule would be passed over at some width.
TEST(Rules, AreIndexedByNumbersOfEveryWidth) {
  for (const Rule& rule : all_rules()) {
    for (const Instance& instance : instances_of(rule)) {
      for (unsigned i = 1; i < rule.replacement(); i = rule.after(i)) {
        const rules::Features needed = rules::features_of_number(rule.terms[i].number);
        if (rule.terms[i].kind != Term::Kind::Number || needed == 0) continue;
        EXPECT_EQ(rules::features_of_lane(instance.number(i)), needed) << instance.describe();
      }
    }
  }
}

bool leads_to(const std::set<std::pair<Op, Op>>& steps, Op from, Op to, std::size_t depth) {
  return depth > 0 && std::ranges::any_of(steps, [&](const auto& step) {
           return step.first == from && (step.second == to || leads_to(steps, step.second, to, depth - 1));
         });
}

// A rule that looks through an operand leaves a smaller expression. The others only change the
// operation, and must not lead back to it.
TEST(Rules, ReachAFixedPoint) {
  std::set<std::pair<Op, Op>> steps;
  for (const Rule& rule : all_rules()) {
    const Term& top = rule.terms[rule.replacement()];
    if (!top.is_operation() || rule.is_constant(rule.replacement())) continue;
    if (rule.terms[0].size == rule.terms[0].arity + 1) {
      steps.emplace(rule.terms[0].op, top.op);
      continue;
    }
    std::map<char, int> spare_uses;
    for (unsigned i = 0; i < rule.guard(); ++i)
      if (rule.terms[i].kind == Term::Kind::Variable) spare_uses[rule.terms[i].name] += i < rule.replacement() ? 1 : -1;
    for (const auto& [name, count] : spare_uses) EXPECT_GE(count, 0) << describe(rule) << " repeats " << name;
  }
  for (const auto& [from, to] : steps) EXPECT_FALSE(leads_to(steps, from, from, steps.size())) << name_of(from);
}

}  // namespace
}  // namespace nacre::test
