// SPIR-V has no modifiers, so they are written out again.
//
//     fadd.sat -|%a.yx|, %b   =>   OpVectorShuffle, FAbs, OpFNegate, OpFAdd, NClamp
#include "spirv/modifiers.hpp"

#include "nacre/constants.hpp"
#include "nacre/source.hpp"

namespace nacre::spirv {
namespace {

// The instructions go in no region, so making them is no edit.
std::vector<Inst> expand(Inst modifier) {
  const Shader& shader = modifier.shader();
  const Type type = modifier.type();
  if (modifier.is(Op::Saturate))
    return {shader.make(Op::NClamp, type, {modifier.arg(0), float_constant(type, 0), float_constant(type, 1)})};

  const Source source = Source::of(modifier);
  std::vector<Inst> steps;
  const auto latest = [&] { return steps.empty() ? source.base : steps.back(); };
  if (source.base.type().is_scalar() && type.is_vector()) {
    steps.push_back(shader.make(Op::CompositeConstruct, type, std::vector(type.lanes(), source.base)));
  } else if (source.is_swizzled()) {
    std::vector<Value> args(type.is_vector() ? 2 : 1, source.base);
    for (const Value lane : modifier.args(2)) args.push_back(lane);
    steps.push_back(shader.make(type.is_vector() ? Op::VectorShuffle : Op::CompositeExtract, type, args));
  }
  if (source.abs) steps.push_back(shader.make(Op::FAbs, type, {latest()}));
  if (source.negate) steps.push_back(shader.make(Op::FNegate, type, {latest()}));
  if (steps.empty()) steps.push_back(shader.make(Op::CopyObject, type, {source.base}));
  return steps;
}

}  // namespace

void write_modifier(Encoder& encoder, Inst modifier) {
  const std::vector<Inst> steps = expand(modifier);
  encoder.set_id(steps.back(), encoder.id_of(modifier));
  for (const Inst step : steps) encoder.write_instruction(encoder.code, step);
  encoder.annotate(modifier);
}

}  // namespace nacre::spirv
