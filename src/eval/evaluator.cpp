#include "eval/evaluator.hpp"

#include <algorithm>

#include "eval/operations.hpp"

namespace nacre::eval {
namespace {

template <auto compute>
bool evaluate_lanes(const Operation& operation, const Lane* const* args, Lane* result, bool* undefined,
                    std::uint32_t instances) {
  const std::uint32_t lanes = operation.result.lanes();
  bool is_defined = true;
  std::array<Lane, max_args> operands = {};
  for (std::uint32_t instance = 0, at = 0; instance < instances; ++instance) {
    for (std::uint32_t lane = 0; lane < lanes; ++lane, ++at) {
      for (std::uint32_t i = 0; i < operation.arg_count; ++i)
        operands[i] = args[i][operation.args[i].rows == 1 ? instance : at];
      const LaneResult computed = compute(operation, operands.data());
      result[at] = computed.bits;
      if (computed.is_undefined) [[unlikely]] {
        undefined[at] = true;
        is_defined = false;
      }
    }
  }
  return is_defined;
}

bool moves_bits(Op op) {
  return op == Op::Bitcast || op == Op::VectorExtractDynamic || op == Op::VectorInsertDynamic ||
         op == Op::PackDouble2x32 || op == Op::UnpackDouble2x32;
}

bool evaluate_whole(const Operation& operation, const Lane* const* args, Lane* result, bool* undefined,
                    std::uint32_t instances) {
  const bool has_floats = operation.result.scalar == Scalar::Float || operation.args[0].scalar == Scalar::Float;
  const auto compute = has_floats && !moves_bits(operation.op) ? evaluate_float_vectors : evaluate_integer_vectors;
  const std::size_t lanes = operation.result.lanes();
  bool is_defined = true;
  std::array<const Lane*, max_args> operands = {};
  for (std::size_t instance = 0; instance < instances; ++instance) {
    for (std::uint32_t i = 0; i < operation.arg_count; ++i)
      operands[i] = args[i] + instance * operation.args[i].lanes();
    if (compute(operation, operands.data(), result + instance * lanes)) continue;
    std::fill_n(undefined + instance * lanes, lanes, true);
    is_defined = false;
  }
  return is_defined;
}

}  // namespace

bool evaluate(const Operation& operation, const Lane* const* args, Lane* result, bool* undefined,
              std::uint32_t instances) {
  switch (operation.form) {
    case Operation::Form::IntegerLanes:
      return evaluate_lanes<integer_lane>(operation, args, result, undefined, instances);
    case Operation::Form::FloatLanes: return evaluate_lanes<float_lane>(operation, args, result, undefined, instances);
    default: return evaluate_whole(operation, args, result, undefined, instances);
  }
}

FloatControls FloatControls::of(const Shader& shader, Value entry_function) {
  FloatControls controls;
  for (const Inst mode : shader.section(Section::ExecutionModes)) {
    if (entry_function && mode.arg(0) != entry_function) continue;
    const auto kind = mode.literal<ExecutionMode>(1);
    if (kind == ExecutionMode::DenormFlushToZero) controls.flushed_widths |= mode.literal(2) & 0x70U;
    if (kind == ExecutionMode::RoundingModeRTZ) controls.truncated_widths |= mode.literal(2) & 0x70U;
  }
  return controls;
}

}  // namespace nacre::eval
