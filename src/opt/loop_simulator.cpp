#include "opt/loop_simulator.hpp"

#include <algorithm>
#include <array>

#include "nacre/control_flow.hpp"

namespace nacre::opt {
namespace {

// For one value. It also bounds the recursion.
constexpr unsigned most_steps = 32;

using Known = LoopSimulator::Known;

Known constant_of(Value value) { return value.is(Op::Constant) ? Known(value.bits()) : std::nullopt; }

}  // namespace

LoopSimulator::LoopSimulator(Inst loop, Values repeats, Values continues)
    : loop_(loop), repeats_(repeats), continues_(continues) {
  for (const Value param : loop.first_region().phis()) params_.push_back(constant_of(param.arg(0)));
}

bool LoopSimulator::knows_anything() const {
  return std::ranges::any_of(params_, [](const Known& value) { return value.has_value(); });
}

Known LoopSimulator::value_of(Value value) {
  steps_left_ = most_steps;
  return evaluate(value);
}

Known LoopSimulator::next_value_of(Value param) {
  steps_left_ = most_steps;
  return common_value(repeats_, param.phi_index());
}

void LoopSimulator::advance() {
  next_.clear();
  for (const Value param : loop_.first_region().phis())
    next_.push_back(params_[param.phi_index()] ? next_value_of(param) : std::nullopt);
  std::swap(params_, next_);
}

Known LoopSimulator::common_value(Values exits, std::uint32_t index) {
  Known common;
  for (std::uint32_t i = 0; i < exits.size(); ++i) {
    if (i != 0 && exits[i].passed(index) == exits[i - 1].passed(index)) continue;
    const Known value = evaluate(exits[i].passed(index));
    if (!value || (common && common != value)) return std::nullopt;
    common = value;
  }
  return common;
}

Known LoopSimulator::evaluate(Value value) {
  if (value.is_global()) return constant_of(value);
  if (steps_left_ == 0 || !value.type().is_scalar()) return std::nullopt;
  --steps_left_;
  if (!value.is(Op::Phi))
    return value.has(Trait::Pure) && !value.has(Trait::Convergent) ? evaluate_operation(value) : std::nullopt;
  if (value.owner() == loop_.first_region()) return params_[value.phi_index()];
  return value.owner() == continuing_of(loop_) ? common_value(continues_, value.phi_index()) : std::nullopt;
}

Known LoopSimulator::evaluate_operation(Inst inst) {
  if (inst.is(Op::Select)) {
    if (const Known condition = evaluate(inst.arg(0))) return evaluate(inst.arg(*condition != 0 ? 1 : 2));
    const Known if_true = evaluate(inst.arg(1));
    return if_true && if_true == evaluate(inst.arg(2)) ? if_true : std::nullopt;
  }
  if (inst.is(Op::LogicalAnd, Op::LogicalOr)) {
    const Known decisive = inst.is(Op::LogicalOr) ? 1 : 0;
    const Known first = evaluate(inst.arg(0));
    if (first == decisive) return first;
    const Known second = evaluate(inst.arg(1));
    return first || second == decisive ? second : std::nullopt;
  }

  if (inst.arg_count() > eval::max_args) return std::nullopt;
  std::array<eval::Lane, eval::max_args> lanes{};
  std::array<const eval::Lane*, eval::max_args> args{};
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i) {
    const Known arg = inst.arg(i).type().is_scalar() ? evaluate(inst.arg(i)) : std::nullopt;
    if (!arg) return std::nullopt;
    lanes[i] = *arg;
    args[i] = &lanes[i];
  }
  // A driver may round floats otherwise, and a count that is off by one is no small error.
  const bool is_exact = !inst.type().is_float() && (inst.arg_count() == 0 || !inst.arg(0).type().is_float());
  const std::optional<eval::Operation> operation = is_exact ? eval::decode(inst) : std::nullopt;
  eval::Lane result = 0;
  bool is_undefined = false;
  return operation && eval::evaluate(*operation, args.data(), &result, &is_undefined) ? Known(result) : std::nullopt;
}

}  // namespace nacre::opt
