// Which lowerings a target gets, and in what order.
#include "nacre/target.hpp"

#include <array>

#include "support/message.hpp"

namespace nacre {
namespace {

constexpr std::array targets = {
    NamedTarget{"scalar",
                {.is_scalar = true,
                 .modifiers = ModifierOptions{.swizzle = false},
                 .has_indexable_registers = false,
                 .needs_normalized_cube_coords = true,
                 .has_mix = false,
                 .has_fast_integer_division = false,
                 .has_projective_sampling = false}},
    NamedTarget{"vec4",
                {.modifiers = ModifierOptions{.abs_on_three_operands = false, .on_64_bits = false},
                 .needs_normalized_cube_coords = true,
                 .has_mix = false,
                 .has_fast_integer_division = false,
                 .has_texel_offsets = false}},
};

Pipeline pass_with(std::string_view name, std::initializer_list<std::pair<std::string_view, bool>> flags) {
  std::string list = concat(name, '(');
  for (const auto& [option, is_on] : flags) list += concat(option, is_on ? "=true," : "=false,");
  list.back() = ')';
  return Pipeline::parse(list).value();
}

}  // namespace

std::span<const NamedTarget> named_targets() { return targets; }

Result<Target> find_target(std::string_view name) {
  std::string known;
  for (const NamedTarget& candidate : targets) {
    if (candidate.name == name) return candidate.target;
    known += concat(known.empty() ? "" : ", ", candidate.name);
  }
  return Error(concat("there is no target named '", name, "': there are ", known));
}

Pipeline lowering_pipeline(const Target& target, const OptimizeOptions& options) {
  Pipeline round;
  round.add("lower-global-vars-to-local").add("lower-var-copies");
  // These make vector and integer arithmetic, so they precede what lowers that.
  round.add(pass_with("lower-tex",
                      {{"projection", !target.has_projective_sampling}, {"offsets", !target.has_texel_offsets}}));
  if (target.needs_normalized_cube_coords) round.add("normalize-cubemap-coords");
  if (target.needs_byte_addresses) round.add("lower-explicit-io");
  round.add("lower-matrices");
  if (!target.has_mix) round.add("lower-flrp");
  if (!target.has_fast_integer_division) round.add("lower-idiv-const");
  if (!target.has_indexable_registers) round.add(Pipeline::parse("lower-indirect-derefs(max-elements=65536)").value());
  if (target.is_scalar) round.add("lower-alu-to-scalar").add("lower-phis-to-scalar");
  // The lowerings leave much to fold, and folding can make another index or divisor constant.
  round.add(optimization_pipeline(
      {.minimize_size = options.minimize_size, .skip = options.skip, .fast_math = options.fast_math}));
  return Pipeline().repeat(round);
}

Pipeline modifier_pipeline(const Target& target) {
  if (!target.modifiers) return {};
  return pass_with("lower-to-source-mods", {{"swizzle", target.modifiers->swizzle},
                                            {"saturate", target.modifiers->saturate},
                                            {"abs-on-three-operands", target.modifiers->abs_on_three_operands},
                                            {"64-bit", target.modifiers->on_64_bits}});
}

Pipeline target_pipeline(const Target& target, const OptimizeOptions& options) {
  return optimization_pipeline(options).add(lowering_pipeline(target, options)).add(modifier_pipeline(target));
}

}  // namespace nacre
