#include "nacre/optimize.hpp"
#include "nacre/specialize.hpp"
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
    SweepStep{"apply-rules", &SimplifyOptions::apply_rules, "Apply algebraic identities"},
};

constexpr auto simplify_options = [] {
  std::array<PassOption, sweep_steps.size() + 2> options{};
  options[sweep_steps.size()] = {"fast-math", OptionType::Flag, "false", "Also apply the inexact rules for floats"};
  options.back() = {"promote-handles", OptionType::Flag, "false",
                    "Promote images and samplers even where that takes phis"};
  for (std::size_t i = 0; i < sweep_steps.size(); ++i)
    options[i] = {sweep_steps[i].name, OptionType::Flag, "true", sweep_steps[i].help};
  return options;
}();

void run_simplify(Shader& shader, const PassArguments& arguments) {
  SimplifyOptions options;
  if (!arguments.empty()) {
    for (const SweepStep& step : sweep_steps) options.*step.is_on = arguments.flag(step.name);
    options.fast_math = arguments.flag("fast-math");
    options.promote_handles = arguments.flag("promote-handles");
  }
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
    PassOption{"force-handles", OptionType::Flag, "false", "Always inline what takes or returns an image or sampler"},
};

void run_inline(Shader& shader, const PassArguments& arguments) {
  inline_functions(
      shader, {.only_to_shrink = arguments.flag("only-to-shrink"), .force_handles = arguments.flag("force-handles")});
}

constexpr std::array unroll_options = {
    PassOption{"only-to-shrink", OptionType::Flag, "false",
               "Ignore hints, and unroll only where the code gets smaller"},
};

void run_unroll(Shader& shader, const PassArguments& arguments) {
  unroll_loops(shader, {.only_to_shrink = arguments.flag("only-to-shrink")});
}

constexpr PassOption spec_value_option = {"set", OptionType::Text, "",
                                          "ID=VALUE or NAME=VALUE; may be given many times"};
constexpr std::array spec_default_options = {spec_value_option};
constexpr std::array specialize_options = {
    spec_value_option,
    PassOption{"freeze-rest", OptionType::Flag, "false", "Freeze the other constants at their defaults"},
};

std::vector<SpecValue> spec_values(const PassArguments& arguments) {
  std::vector<SpecValue> values;
  for (const std::string_view assignment : arguments.texts("set")) values.push_back(SpecValue::parse(assignment));
  return values;
}

void run_specialize(Shader& shader, const PassArguments& arguments) {
  specialize(shader, spec_values(arguments), arguments.flag("freeze-rest"));
}

void run_set_spec_defaults(Shader& shader, const PassArguments& arguments) {
  set_spec_defaults(shader, spec_values(arguments));
}

constexpr std::array entry_options = {PassOption{"name", OptionType::Text, "main", "The entry point's name"}};

void run_keep_entry_point(Shader& shader, const PassArguments& arguments) {
  keep_entry_point(shader, arguments.text("name"));
}

constexpr std::array passes = {
    Pass{"inline", run_inline, "Replace calls by their callees' bodies", inline_options},
    Pass{"localize-private-variables", without_options<localize_private_variables>,
         "Make locals of the Private variables that only entry points use"},
    Pass{"pass-arguments-by-value", without_options<pass_arguments_by_value>,
         "Pass values in place of pointers to temporaries"},
    Pass{"split-variables", without_options<split_variables>, "Split local structs and arrays into their parts"},
    Pass{"simplify", run_simplify, "Promote, fold, propagate, number and prune in one sweep", simplify_options},
    step_alone<0>(),
    step_alone<1>(),
    step_alone<2>(),
    step_alone<3>(),
    step_alone<4>(),
    step_alone<5>(),
    step_alone<6>(),
    step_alone<7>(),
    Pass{"propagate-array-copies", without_options<propagate_array_copies>,
         "Index read-only memory itself, not a local copy of it"},
    Pass{"unroll-loops", run_unroll, "Unroll loops with a known trip count", unroll_options},
    Pass{"hoist-loop-invariants", without_options<hoist_loop_invariants>,
         "Move out of loops what each iteration computes alike"},
    Pass{"hoist-shared-code", without_options<hoist_shared_code>, "Move out of ifs what both arms do"},
    Pass{"convert-ifs", without_options<convert_ifs>, "Turn ifs with cheap arms into selects"},
    Pass{"merge-ifs", without_options<merge_ifs>, "Merge nested ifs, and neighbours with one condition"},
    Pass{"remove-dead-code", without_options<remove_dead_code>, "Remove unused values, lanes, stores and constructs"},
    Pass{"remove-unused-globals", without_options<remove_unused_globals>,
         "Remove unused functions, types, constants and private variables"},
    Pass{"strip-debug", without_options<strip_debug>, "Remove names, source text, lines and debug information"},
    Pass{"strip-nonsemantic", without_options<strip_nonsemantic>, "Remove every non-semantic instruction"},
    Pass{"specialize", run_specialize, "Freeze specialisation constants, and all that depends on them",
         specialize_options},
    Pass{"set-spec-defaults", run_set_spec_defaults, "Change the defaults of specialisation constants",
         spec_default_options},
    Pass{"keep-entry-point", run_keep_entry_point, "Remove all entry points but one", entry_options},
    Pass{"check-resources", without_options<check_resources_are_direct>,
         "Fail if an image or sampler is not loaded from its declaration"},
    Pass{"trim-interface", without_options<trim_interface>,
         "Remove unused inputs, outputs, resources and specialisation constants"},
};

}  // namespace

std::span<const Pass> optimization_passes() { return passes; }

}  // namespace nacre
