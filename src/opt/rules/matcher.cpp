#include "opt/rules/matcher.hpp"

#include <algorithm>
#include <utility>

#include "eval/evaluator.hpp"
#include "ir/grammar.hpp"
#include "opt/rules/replacement.hpp"

namespace nacre::rules {
namespace {

thread_local std::size_t* firing_counts = nullptr;

inline Features features_of(Value operand) {
  const Features features = Features{1} << rule_index.feature_of[static_cast<unsigned>(operand.op())];
  if (features != has_constant) return features;
  const bool has_parts = operand.arg_count() != 0;
  return features | features_of_lane((has_parts ? operand.arg(0) : operand).bits());
}

bool is_splat(Value construct) {
  for (const Value part : construct.args())
    if (part != construct.arg(0)) return false;
  return construct.type().is_vector() && construct.arg(0).type().is_scalar();
}

bool fits_leaf(const Term& term, const Match& match, Value value) {
  if (term.kind != Term::Kind::Variable && !value.is_constant()) return false;
  if (term.kind == Term::Kind::Number) return holds_in_every_lane(value, bits_of(term.number, value.type()));
  return match[term.source] == value;
}

// Matches the terms from `index` on. An operation fills in its operands' values before they are
// reached, so trying it the other way round undoes all that followed.
bool match_from(const Rule& rule, unsigned index, Match& match) {
  for (; index < rule.replacement() && !rule.terms[index].is_operation(); ++index)
    if (!fits_leaf(rule.terms[index], match, match[index])) return false;
  if (index == rule.replacement()) return true;

  const Term& term = rule.terms[index];
  const Value value = match[index];
  if (!value.is(term.op, term.swapped) || (term.op == Op::CompositeConstruct && !is_splat(value))) return false;
  for (unsigned i = 0, operand = index + 1; i < term.arity; ++i, operand = rule.after(operand))
    match[operand] = value.arg(i);
  if (value.is(term.op) && match_from(rule, index + 1, match)) return true;
  if (!value.is(term.swapped)) return false;
  std::swap(match[index + 1], match[rule.after(index + 1)]);
  return match_from(rule, index + 1, match);
}

bool has_types(const Rule& rule, const Match& match) {
  std::array<eval::Shape, max_pattern_terms> shapes;
  for (unsigned i = 0; i < rule.replacement(); ++i) {
    const Term& term = rule.terms[i];
    shapes[i] = eval::shape_of(match[i].type());
    if (shapes[i].columns != 1 || shapes[i] != shapes[term.like]) return false;
    if (term.kind == Term::Kind::Widening && shapes[i].width <= match[i + 1].type().width()) return false;
  }
  return true;
}

// Whether the result could depend on the denormal or rounding mode.
bool computes_with_floats(Inst inst) {
  return !inst.is(Op::Select, Op::Bitcast, Op::CompositeConstruct) &&
         (inst.type().scalar().is_float() || inst.arg(0).type().scalar().is_float());
}

bool has_float_controls(const Shader& shader) {
  constexpr auto fp_fast_math_default = ExecutionMode{6028};  // newer than the oldest headers that we support
  for (const Inst mode : shader.section(Section::ExecutionModes)) {
    const auto kind = mode.literal<ExecutionMode>(1);
    if (kind == fp_fast_math_default || kind == ExecutionMode::ContractionOff) return true;
    if (kind >= ExecutionMode::DenormPreserve && kind <= ExecutionMode::RoundingModeRTZ) return true;
  }
  return false;
}

// Variables and structs are all among the globals.
bool has_invariant(const Shader& shader) {
  for (const Inst global : shader.globals())
    for (const Value note : global.notes())
      if (note.gives(Decoration::Invariant)) return true;
  return false;
}

}  // namespace

Matcher::Matcher(const Shader& shader, ConstantFolder& folder, bool fast_math)
    : shader_(shader),
      folder_(folder),
      fast_math_(fast_math && !has_float_controls(shader) && !has_invariant(shader)) {}

Value Matcher::try_bucket(Inst inst, const Bucket& bucket) {
  const Value first = inst.arg(0);
  Features features = features_of(first);
  for (const Value arg : inst.args(1)) features |= features_of(arg) | (arg == first ? has_repeated_operand : 0);
  if ((features & bucket.wanted[fast_math_ ? 1 : 0]) == 0) [[likely]]
    return {};
  return try_candidates(inst, bucket, fast_math_ ? features | has_fast_math : features);
}

[[gnu::noinline]] Value Matcher::try_candidates(Inst inst, const Bucket& bucket, Features features) {
  for (const Candidate& candidate : std::span(rule_index.candidates).subspan(bucket.first, bucket.count)) {
    if ((candidate.needed & ~features) != 0) [[likely]]
      continue;
    if (const Value result = try_rule(all_rules()[candidate.rule], inst)) {
      if (firing_counts != nullptr) ++firing_counts[candidate.rule];
      return result;
    }
  }
  return {};
}

[[gnu::noinline]] Value Matcher::try_rule(const Rule& rule, Inst inst) {
  Match match = {inst};
  if (!match_from(rule, 0, match) || !has_types(rule, match) || !may_look_through(rule, match)) return {};
  if (!trial_) trial_ = shader_.make(Op::CopyObject, {}, {});
  return replace(rule, match, folder_, trial_);
}

bool Matcher::may_look_through(const Rule& rule, const Match& match) {
  const Inst root = match[0];
  for (unsigned i = 0; i < rule.replacement(); ++i) {
    if (!rule.terms[i].is_operation()) continue;
    const Inst inst = match[i];
    if (inst.is_decorated() || inst.has(Mark::NoContraction)) return false;
    if (inst.has(Mark::NonUniform) && !root.has(Mark::NonUniform)) return false;
    const bool has_precision = grammar::shape_of(inst.op()).typing != grammar::Typing::BoolSame &&
                               !(inst.is(Op::CompositeConstruct) && inst.type().scalar().is_bool());
    if (has_precision && inst.has(Mark::RelaxedPrecision) != root.has(Mark::RelaxedPrecision)) return false;
    if (!computes_with_floats(inst)) continue;
    if (!has_default_floats_) {
      const auto controls = eval::FloatControls::of(shader_);
      has_default_floats_ = controls.flushed_widths == 0 && controls.truncated_widths == 0;
    }
    if (!*has_default_floats_) return false;
  }
  return true;
}

FiringCounts::FiringCounts() : counts_(all_rules().size()), outer_(std::exchange(firing_counts, counts_.data())) {}
FiringCounts::~FiringCounts() { firing_counts = outer_; }

}  // namespace nacre::rules
