#include "eval/constant_folder.hpp"

#include <algorithm>

#include "eval/evaluator.hpp"
#include "nacre/interface.hpp"

namespace nacre {
namespace {

using eval::Lane;

// Writes the `count` lanes of a scalar, vector or matrix. Returns false if a part is not known.
bool flatten(Value constant, Lane* lanes, std::uint32_t count) {
  if (constant.is(Op::Constant, Op::ConstantNull)) {
    std::fill_n(lanes, count, constant.is(Op::Constant) ? constant.bits() : 0);
    return true;
  }
  if (!constant.is(Op::ConstantComposite) || constant.arg_count() == 0) return false;
  const std::uint32_t each = count / constant.arg_count();
  for (const Value part : constant.args()) {
    if (!flatten(part, lanes, each)) return false;
    lanes += each;
  }
  return true;
}

Value make_constant(const Shader& shader, Type type, const Lane*& lanes) {
  if (type.is_scalar()) return shader.constant(type, *lanes++);
  std::array<Value, eval::max_lanes / 2> parts;
  const std::uint32_t count = type.length();
  for (std::uint32_t i = 0; i < count; ++i) parts[i] = make_constant(shader, type.element(i), lanes);
  return shader.composite(type, {parts.data(), count});
}

}  // namespace

void ConstantFolder::read_header() {
  has_read_header_ = true;
  const auto controls = eval::FloatControls::of(shader_);
  flushed_widths_ = controls.flushed_widths;
  truncated_widths_ = controls.truncated_widths;
  if (shader_.entry_points().first().next()) disputed_widths_ = flushed_widths_ | truncated_widths_;
}

Value ConstantFolder::fold(Inst inst) {
  if (!has_read_header_) read_header();
  const std::optional<eval::Operation> operation = eval::decode(inst, {flushed_widths_, truncated_widths_});
  if (!operation || !allows_arithmetic(inst.type())) return {};
  for (const eval::Shape shape : {operation->result, operation->args[0]})
    if (shape.scalar == eval::Scalar::Float && (disputed_widths_ & shape.width) != 0) return {};

  std::array<std::array<Lane, eval::max_lanes>, eval::max_args> operands;
  std::array<const Lane*, eval::max_args> args = {};
  for (std::uint32_t i = 0; i < operation->arg_count; ++i) {
    if (!flatten(inst.arg(i), operands[i].data(), operation->args[i].lanes())) return {};
    args[i] = operands[i].data();
  }
  std::array<Lane, eval::max_lanes> result;
  std::array<bool, eval::max_lanes> undefined;
  if (!eval::evaluate(*operation, args.data(), result.data(), undefined.data())) return {};
  const Lane* lanes = result.data();
  return make_constant(shader_, inst.type(), lanes);
}

}  // namespace nacre
