#include "opt/rules/index.hpp"

#include <bit>
#include <utility>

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

constexpr std::uint8_t unwanted_feature = std::bit_width(has_minus_one);
constexpr unsigned first_op_feature = unwanted_feature + 1;

constexpr unsigned number_of(Op op) { return static_cast<unsigned>(op); }

// Calls `visit` with each rule and each operation that can be its root.
template <class Visit>
constexpr void for_each_root(Visit visit) {
  for (unsigned i = 0; i < table.size(); ++i) {
    const Term& root = table[i].terms[0];
    visit(i, number_of(root.op));
    if (root.swapped != Op::None && root.swapped != root.op) visit(i, number_of(root.swapped));
  }
}

constexpr void assign_features(Index& index) {
  index.feature_of.fill(unwanted_feature);
  for (const Op op : {Op::Constant, Op::ConstantComposite, Op::ConstantNull})
    index.feature_of[number_of(op)] = std::countr_zero(has_constant);
  unsigned given = 0;
  for (const Rule& each : table) {
    for (unsigned i = 1; i < each.replacement(); i = each.after(i)) {
      const Term& operand = each.terms[i];
      if (!operand.is_operation()) continue;
      std::uint8_t& feature = index.feature_of[number_of(operand.op)];
      if (feature == unwanted_feature)
        feature = static_cast<std::uint8_t>(first_op_feature + given++ % (64 - first_op_feature));
      if (operand.swapped != Op::None) index.feature_of[number_of(operand.swapped)] = feature;
    }
  }
}

constexpr Features needs_of(const Rule& each, const Index& index) {
  Features needed = 0;
  for (unsigned i = 1; i < each.replacement(); i = each.after(i)) {
    const Term& operand = each.terms[i];
    if (operand.is_operation()) needed |= Features{1} << index.feature_of[number_of(operand.op)];
    if (operand.kind == Term::Kind::Constant) needed |= has_constant;
    if (operand.kind == Term::Kind::Number) needed |= has_constant | features_of_number(operand.number);
    if (operand.source == 1 && i != 1) needed |= has_repeated_operand;
  }
  return needed;
}

constexpr Index make_index() {
  Index index = {};
  assign_features(index);

  std::uint8_t used = 0;
  for_each_root([&](unsigned /*rule*/, unsigned op) {
    if (index.bucket_of[op] == 0) index.bucket_of[op] = ++used;
    ++index.buckets[index.bucket_of[op]].count;
  });
  std::uint16_t first = 0;
  for (Bucket& bucket : index.buckets) {
    bucket.first = first;
    first += std::exchange(bucket.count, 0);
  }

  for_each_root([&](unsigned i, unsigned op) {
    Bucket& bucket = index.buckets[index.bucket_of[op]];
    const Features needed = needs_of(table[i], index);
    // The highest bit is the rarest. Every instruction has one bit or another.
    const Features wanted = needed != 0 ? std::bit_floor(needed) : ~Features{0};
    bucket.wanted[1] |= wanted;
    if (!table[i].is_inexact) bucket.wanted[0] |= wanted;
    index.candidates[bucket.first + bucket.count++] = {table[i].is_inexact ? needed | has_fast_math : needed,
                                                       static_cast<std::uint16_t>(i)};
  });
  return index;
}

}  // namespace

constinit const Index rule_index = make_index();

std::span<const Rule> all_rules() { return table; }

}  // namespace nacre::rules
