#include "pipeline/register_passes.hpp"

#include <algorithm>

#include "pipeline/builtin_passes.hpp"
#include "support/message.hpp"

namespace nacre {
namespace {

constexpr PassOption from_ssa_options[] = {
    {"phi-webs-only", OptionType::Flag, "false", "Give registers only to phis and the values that they take"},
    {"coalescing", OptionType::Text, "by-weight", "by-weight, or as baselines in-program-order or none"},
};

// In the order of the enumeration.
constexpr std::array<std::string_view, 3> coalescing_names = {"by-weight", "in-program-order", "none"};

Coalescing coalescing_named(std::string_view name) {
  const auto* found = std::ranges::find(coalescing_names, name);
  if (found != coalescing_names.end()) return static_cast<Coalescing>(found - coalescing_names.begin());
  throw Error(concat("option 'coalescing' of pass 'convert-from-ssa' takes by-weight, in-program-order or none, not '",
                     name, "'"));
}

void run_from_ssa(Shader& shader, const PassArguments& arguments) {
  convert_from_ssa(shader, {.phi_webs_only = arguments.flag("phi-webs-only"),
                            .coalescing = coalescing_named(arguments.text("coalescing"))});
}

// Picks the form that takes a whole shader.
template <bool (*function)(Shader&)>
constexpr auto on_shader = without_options<function>;

constexpr Pass passes[] = {
    {"lower-locals-to-regs", on_shader<lower_locals_to_regs>, "Turn function variables into registers"},
    {"convert-from-ssa", run_from_ssa, "Replace phis with registers and few copies", from_ssa_options},
    {"lower-phis-to-regs", on_shader<lower_phis_to_regs>, "Give each phi a register of its own"},
    {"lower-ssa-defs-to-regs", on_shader<lower_ssa_defs_to_regs>, "Put values that cross control flow in registers"},
    {"lower-regs-to-ssa", on_shader<lower_regs_to_ssa>, "Turn registers with no dynamic index into SSA values"},
};

}  // namespace

std::span<const Pass> register_passes() { return passes; }

Pipeline from_ssa_pipeline(const FromSsaOptions& options) {
  const Pass& pass = *std::ranges::find(passes, &run_from_ssa, &Pass::run);
  PassArguments arguments(pass);
  if (options.phi_webs_only) arguments.set("phi-webs-only", "true");
  if (options.coalescing != Coalescing::ByWeight)
    arguments.set("coalescing", coalescing_names.at(static_cast<std::size_t>(options.coalescing)));
  return std::move(Pipeline().add(pass, std::move(arguments)));
}

}  // namespace nacre
