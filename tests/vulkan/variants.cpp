#include "vulkan/variants.hpp"

#include <spirv/unified1/spirv.hpp11>

#include "nacre/spirv.hpp"
#include "vulkan/port.hpp"

namespace nacre::test {
namespace {

// No value if the type has no constants.
Value chosen_constant(Type type, std::uint32_t choice) {
  constexpr std::array<double, undefined_choices> reals = {0, 0.375, -1.75};
  const Shader& shader = type.shader();
  if (type.is_float()) return shader.constant(type, float_to_bits(reals.at(choice), type.width() / 8));
  if (type.is_scalar()) return shader.constant(type, choice);
  std::vector<Value> parts;
  for (std::uint32_t i = 0; i < type.length(); ++i) {
    parts.push_back(i == 0 || type.is_struct() ? chosen_constant(type.element(i), choice) : parts[0]);
    if (!parts.back()) return {};
  }
  return parts.empty() ? Value() : shader.composite(type, parts);
}

Value defined(Value value, std::uint32_t choice) {
  if (const Value constant = value.is(Op::Undef) ? chosen_constant(value.type(), choice) : Value()) return constant;
  if (!value.is(Op::ConstantComposite)) return value;
  std::vector<Value> parts;
  for (const Value part : value.args()) parts.push_back(defined(part, choice));
  return value.shader().composite(value.type(), parts);
}

void define(Inst inst, std::uint32_t choice) {
  for (std::uint32_t i = 0; i < inst.arg_count(); ++i) {
    const bool is_unnamed_lane = inst.is(Op::VectorShuffle) && i >= 2 && inst.literal(i) == ~0U;
    inst.set_arg(i, is_unnamed_lane ? inst.shader().literal(choice) : defined(inst.arg(i), choice));
  }
  if (inst.has(Trait::Construct))
    for (const Region region : inst.regions())
      for (const Value parameter : region.phis()) define(parameter, choice);

  if (!inst.is(Op::Variable) || inst.arg_count() > 1) return;
  const StorageClass storage = storage_of(inst);
  if (storage != StorageClass::Function && storage != StorageClass::Private && storage != StorageClass::Output) return;
  if (const Value initializer = chosen_constant(contents_of(inst), choice)) inst.add_arg(initializer);
}

}  // namespace

Module without_contraction(const Module& words) {
  using enum spv::Op;
  constexpr auto decoration = static_cast<std::uint32_t>(Decoration::NoContraction);
  std::set<std::uint32_t> unmarked;
  std::set<std::uint32_t> marked;
  std::size_t first_decoration = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const auto op = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    if (op == OpDecorate && first_decoration == 0) first_decoration = at;
    if (op == OpDecorate && words[at + 2] == decoration) marked.insert(words[at + 1]);
    const bool is_arithmetic = op == OpFNegate || op == OpFAdd || op == OpFSub || op == OpFMul || op == OpFDiv ||
                               (op >= OpFRem && op <= OpDot) || op == OpExtInst;
    if (is_arithmetic && !marked.contains(words[at + 2])) unmarked.insert(words[at + 2]);
  }
  if (first_decoration == 0) return words;  // it has no inputs or outputs

  const auto middle = words.begin() + static_cast<std::ptrdiff_t>(first_decoration);
  Module result(words.begin(), middle);
  for (const std::uint32_t id : unmarked)
    result.insert(result.end(), {3U << spv::WordCountShift | static_cast<std::uint32_t>(OpDecorate), id, decoration});
  result.insert(result.end(), middle, words.end());
  return result;
}

Module with_undefined_chosen(const Module& words, std::uint32_t choice) {
  const Shader shader = read_spirv(words).value();
  for (const Value global : shader.globals())
    if (global.is(Op::Variable)) define(global, choice);
  walk(shader, [&](Inst inst) { define(inst, choice); });
  return write_spirv(shader).value();
}

}  // namespace nacre::test
