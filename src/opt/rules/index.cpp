#include "opt/rules/index.hpp"

#include "opt/rules/bits.hpp"
#include "opt/rules/booleans.hpp"
#include "opt/rules/comparisons.hpp"
#include "opt/rules/conversions.hpp"
#include "opt/rules/floats.hpp"
#include "opt/rules/functions.hpp"
#include "opt/rules/integers.hpp"
#include "opt/rules/selects.hpp"

namespace nacre::rules {
namespace {

constexpr std::array table = join(conversion_rules, integer_rules, bit_rules, boolean_rules, comparison_rules,
                                  exact_float_rules, inexact_float_rules, function_rules, select_rules);

constexpr std::uint8_t unwanted_feature = 3;
constexpr unsigned first_op_feature = 4;

constexpr unsigned number_of(Op op) { return static_cast<unsigned>(op); }

// Calls `visit` with each rule and each operation that can be its root.
template <class Visit>
constexpr void for_each_root(Visit visit) {
  for (std::uint16_t i = 0; i < table.size(); ++i) {
    const Term& root = table[i].terms[0];
    visit(i, number_of(root.op));
    if (root.swapped != Op::None && root.swapped != root.op) visit(i, number_of(root.swapped));
  }
}

constexpr Index make_index() {
  Index index = {};
  for_each_root([&](unsigned /*rule*/, unsigned op) { ++index.first_candidate[op + 1]; });
  for (unsigned op = 0; op < op_count; ++op) index.first_candidate[op + 1] += index.first_candidate[op];

  index.feature.fill(unwanted_feature);
  for (const Op op : {Op::Constant, Op::ConstantComposite, Op::ConstantNull}) index.feature[number_of(op)] = 0;
  unsigned given = 0;
  for (const Rule& each : table) {
    for (unsigned i = 1; i < each.replacement(); i = each.after(i)) {
      const Term& operand = each.terms[i];
      std::uint8_t& feature = index.feature[number_of(operand.op)];
      if (!operand.is_operation()) continue;
      if (feature == unwanted_feature)
        feature = static_cast<std::uint8_t>(first_op_feature + given++ % (64 - first_op_feature));
      if (operand.swapped != Op::None) index.feature[number_of(operand.swapped)] = feature;
    }
  }
  return index;
}

constexpr Index computed_index = make_index();

constexpr Features needs_of(const Rule& each) {
  Features needed = each.is_inexact ? has_fast_math : 0;
  for (unsigned i = 1; i < each.replacement(); i = each.after(i)) {
    const Term& operand = each.terms[i];
    if (operand.is_operation()) {
      needed |= Features{1} << computed_index.feature[number_of(operand.op)];
    } else if (operand.kind != Term::Kind::Variable) {
      needed |= has_constant;
    } else if (operand.source == 1 && i == 2) {
      needed |= has_repeated_operand;
    }
  }
  return needed;
}

constexpr auto candidate_list = [] {
  std::array<Candidate, computed_index.first_candidate.back()> list = {};
  auto next = computed_index.first_candidate;
  for_each_root([&](std::uint16_t i, unsigned op) { list[next[op]++] = {needs_of(table[i]), i}; });
  return list;
}();

}  // namespace

constinit const Index rule_index = computed_index;
constinit const Candidate* const candidates = candidate_list.data();

std::span<const Rule> all_rules() { return table; }

}  // namespace nacre::rules
