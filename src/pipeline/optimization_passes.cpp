#include "nacre/optimize.hpp"
#include "pipeline/builtin_passes.hpp"

namespace nacre {
namespace {

struct SweepStep {
  std::string_view name;
  bool SimplifyOptions::*is_on;
  std::string_view help;
};

constexpr std::array sweep_steps = {
    SweepStep{"promote-variables", &SimplifyOptions::promote_variables, "Turn local variables into SSA values"},
    SweepStep{"fold-constants", &SimplifyOptions::fold_constants, "Compute operations on constants"},
    SweepStep{"propagate-composites", &SimplifyOptions::propagate_composites,
              "Look through copies, composites and access chains"},
    SweepStep{"forward-loads", &SimplifyOptions::forward_loads, "Remove redundant loads and overwritten stores"},
    SweepStep{"number-values", &SimplifyOptions::number_values, "Merge equal computations"},
    SweepStep{"remove-dead-branches", &SimplifyOptions::remove_dead_branches, "Remove dead and needless control flow"},
    SweepStep{"remove-trivial-phis", &SimplifyOptions::remove_trivial_phis,
              "Remove phis that have one value, or repeat another"},
};

constexpr auto simplify_options = [] {
  std::array<PassOption, sweep_steps.size()> options{};
  for (std::size_t i = 0; i < options.size(); ++i)
    options[i] = {sweep_steps[i].name, OptionType::Flag, "true", sweep_steps[i].help};
  return options;
}();

void run_simplify(Shader& shader, const PassArguments& arguments) {
  SimplifyOptions options;
  for (const SweepStep& step : sweep_steps) options.*step.is_on = arguments.flag(step.name);
  simplify(shader, options);
}

template <std::size_t index>
constexpr Pass step_alone() {
  const auto run = [](Shader& shader, const PassArguments& /*arguments*/) {
    SimplifyOptions options;
    for (const SweepStep& step : sweep_steps) options.*step.is_on = step.name == sweep_steps[index].name;
    simplify(shader, options);
  };
  return {sweep_steps[index].name, run, sweep_steps[index].help};
}

constexpr std::array inline_options = {
    PassOption{"only-to-shrink", OptionType::Flag, "false", "Inline only where the module gets smaller"},
};

void run_inline(Shader& shader, const PassArguments& arguments) {
  inline_functions(shader, {.only_to_shrink = arguments.flag("only-to-shrink")});
}

constexpr std::array passes = {
    Pass{"inline", run_inline, "Replace calls by their callees' bodies", inline_options},
    Pass{"localize-private-variables", without_options<localize_private_variables>,
         "Make locals of the Private variables that only entry points use"},
    Pass{"split-variables", without_options<split_variables>, "Split local structs and arrays into their parts"},
    Pass{"simplify", run_simplify, "Run the steps below in one sweep", simplify_options},
    step_alone<0>(),
    step_alone<1>(),
    step_alone<2>(),
    step_alone<3>(),
    step_alone<4>(),
    step_alone<5>(),
    step_alone<6>(),
    Pass{"remove-dead-code", without_options<remove_dead_code>, "Remove unused values, lanes, stores and constructs"},
    Pass{"remove-unused-globals", without_options<remove_unused_globals>,
         "Remove unused functions, types, constants and private variables"},
    Pass{"trim-interface", without_options<trim_interface>,
         "Remove unused inputs, outputs, resources and specialisation constants"},
};

}  // namespace

std::span<const Pass> optimization_passes() { return passes; }

}  // namespace nacre
