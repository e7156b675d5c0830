// Which operations and types the evaluator has.
#include <algorithm>

#include "eval/evaluator.hpp"

namespace nacre::eval {
namespace {

bool is_known(Shape shape) {
  return shape.is_ieee_or_integer && shape.rows <= max_lanes / 2 && shape.lanes() <= max_lanes;
}

}  // namespace

Shape shape_of(Type type) {
  const Shape shape = Shape::of(type);
  return is_known(shape) ? shape : Shape();
}

std::optional<Operation> decode(Op op, Type result, Values args, FloatControls controls) {
  Operation operation = {};
  if (has_trait(op, Trait::Convergent) || !operation.assign(op, result, args)) return {};
  if (!is_known(operation.result) || !std::ranges::all_of(operation.args, is_known)) return {};
  operation.input = controls.format(operation.args[0].width);
  operation.output = controls.format(operation.result.width);
  const bool has_floats =
      op != Op::Select && (operation.result.scalar == Scalar::Float || operation.args[0].scalar == Scalar::Float);
  operation.form = !operation.is_lanewise() ? Operation::Form::Whole
                   : has_floats             ? Operation::Form::FloatLanes
                                            : Operation::Form::IntegerLanes;
  return operation;
}

std::optional<Operation> decode(Inst inst, FloatControls controls) {
  std::array<Value, max_args> args;
  const std::uint32_t count = std::min(inst.arg_count(), max_args);
  for (std::uint32_t i = 0; i < count; ++i) args[i] = inst.arg(i);
  std::optional<Operation> operation = decode(inst.op(), inst.type(), {args.data(), count}, controls);
  if (!operation) return {};
  operation->marks = inst.marks();
  if (!inst.is_decorated()) return operation;
  if (inst.decoration(Decoration::SaturatedConversion)) return {};
  if (const Value mode = inst.decoration(Decoration::FPRoundingMode))
    operation->output.rounding = mode.literal<FPRoundingMode>(1);
  return operation;
}

}  // namespace nacre::eval
