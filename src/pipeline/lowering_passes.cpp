#include "nacre/lower.hpp"
#include "pipeline/builtin_passes.hpp"

namespace nacre {
namespace {

using enum OptionType;

constexpr std::array two_sided_options = {
    PassOption{"front", Number, "0", "The location of the colour"},
    PassOption{"back", Number, "", "The location of its back colour; by default the one after all in use"},
    PassOption{"front2", Number, "", "The location of a second colour"},
    PassOption{"back2", Number, "", "The location of its back colour"},
};

void run_two_sided_color(Shader& shader, const PassArguments& arguments) {
  const auto given = [&](std::string_view name) {
    return arguments.text(name).empty() ? std::nullopt : std::optional(arguments.number(name));
  };
  std::vector<TwoSidedColor> colors = {{arguments.number("front"), given("back")}};
  if (given("front2") || given("back2")) colors.push_back({arguments.number("front2"), given("back2")});
  lower_two_sided_color(shader, colors);
}

constexpr std::array atomic_options = {
    PassOption{"set", Number, "0", "The descriptor set of the buffers"},
    PassOption{"binding-base", Number, "0", "What is added to a counter's binding to give its buffer's"},
};

void run_atomics(Shader& shader, const PassArguments& arguments) {
  lower_atomics(shader, {.set = arguments.number("set"), .binding_base = arguments.number("binding-base")});
}

constexpr std::array modifier_options = {
    PassOption{"swizzle", Flag, "true", "Operands have swizzles"},
    PassOption{"saturate", Flag, "true", "Results can be clamped to [0, 1]"},
    PassOption{"abs-on-three-operands", Flag, "true", "Instructions with three operands have abs too"},
    PassOption{"64-bit", Flag, "true", "64-bit values have modifiers too"},
};

void run_source_mods(Shader& shader, const PassArguments& arguments) {
  lower_to_source_mods(shader, {.swizzle = arguments.flag("swizzle"),
                                .saturate = arguments.flag("saturate"),
                                .abs_on_three_operands = arguments.flag("abs-on-three-operands"),
                                .on_64_bits = arguments.flag("64-bit")});
}

constexpr std::array tex_options = {
    PassOption{"projection", Flag, "true", "Divide the coordinates of projective samples"},
    PassOption{"offsets", Flag, "true",
               "Add the offsets of fetches, gathers and rectangle samples to their coordinates"},
    PassOption{"sample-offsets", Flag, "false",
               "The same for other samples; exact only where the sampler reads just level 0, or the explicit level"},
};

void run_tex(Shader& shader, const PassArguments& arguments) {
  lower_tex(shader, {.projection = arguments.flag("projection"),
                     .offsets = arguments.flag("offsets"),
                     .sample_offsets = arguments.flag("sample-offsets")});
}

constexpr std::array indirect_options = {
    PassOption{"inputs", Flag, "false", "Loads of inputs too, besides Function and Private variables"},
    PassOption{"max-elements", Number, "1024", "Keep an access that could reach more elements than this"},
};

void run_indirect_derefs(Shader& shader, const PassArguments& arguments) {
  lower_indirect_derefs(shader, {.inputs = arguments.flag("inputs"), .max_elements = arguments.number("max-elements")});
}

constexpr std::array passes = {
    Pass{"normalize-cubemap-coords", without_options<normalize_cubemap_coords>,
         "Divide each cube direction, and its gradients, by its largest component"},
    Pass{"lower-var-copies", without_options<lower_var_copies>, "Copy structs, arrays and matrices leaf by leaf"},
    Pass{"lower-global-vars-to-local", without_options<lower_global_vars_to_local>,
         "Make locals of the Private variables that one function uses and that carry nothing between calls"},
    Pass{"lower-outputs-to-temporaries", without_options<lower_outputs_to_temporaries>,
         "Write outputs only whole, from Private shadows, at each return or emitted vertex"},
    Pass{"lower-two-sided-color", run_two_sided_color, "Choose between a front and a back colour input by FrontFacing",
         two_sided_options},
    Pass{"lower-atomics", run_atomics, "Turn OpenGL atomic counters into words of storage buffers", atomic_options},
    Pass{"lower-to-source-mods", run_source_mods, "Fold negate, abs, swizzles and clamps to [0, 1] into instructions",
         modifier_options},
    Pass{"lower-mediump-outputs", without_options<lower_mediump_outputs>,
         "Narrow RelaxedPrecision fragment outputs to 16 bits"},
    Pass{"lower-matrices", without_options<lower_matrices>, "Turn matrix arithmetic into vector arithmetic"},
    Pass{"lower-alu-to-scalar", without_options<lower_alu_to_scalar>, "Turn vector arithmetic into scalar arithmetic"},
    Pass{"lower-phis-to-scalar", without_options<lower_phis_to_scalar>, "Give each lane of a vector phi its own phi"},
    Pass{"lower-flrp", without_options<lower_flrp>, "Expand mix into multiplications and additions"},
    Pass{"lower-tex", run_tex, "Do projection and texel offsets in arithmetic", tex_options},
    Pass{"lower-indirect-derefs", run_indirect_derefs, "Turn dynamic indices into variables and vectors into selects",
         indirect_options},
    Pass{"lower-explicit-io", without_options<lower_explicit_io>,
         "Address buffers and push constants in bytes; the result has no SPIR-V form"},
    Pass{"lower-idiv-const", without_options<lower_idiv_const>,
         "Divide integers by constants with a multiplication and shifts"},
};

}  // namespace

std::span<const Pass> lowering_passes() { return passes; }

}  // namespace nacre
