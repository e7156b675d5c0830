// What -O runs.
#include "nacre/optimize.hpp"

#include <algorithm>

#include "support/message.hpp"

namespace nacre {
namespace {

struct Flag {
  std::string_view name;
  bool value;
};

// Adds passes by name, less those that the user wants left out.
class Planner {
 public:
  explicit Planner(const std::vector<std::string>& skip) : skip_(skip), unmatched_(skip) {}

  void add(Pipeline& pipeline, std::string_view name, std::initializer_list<Flag> flags = {}) {
    const Pass& pass = *PassRegistry().find(name);
    PassArguments arguments(pass);
    for (const Flag& flag : flags)
      if (flag.value) arguments.set(flag.name, "true");
    for (const PassOption& step : pass.options)
      if (step.default_value == "true" && is_skipped(step.name)) arguments.set(step.name, "false");
    if (!is_skipped(name)) pipeline.add(pass, std::move(arguments));
  }

  void check_all_matched() const {
    if (!unmatched_.empty())
      throw Error(concat("cannot skip '", unmatched_[0], "': -O runs no pass or step of that name"));
  }

 private:
  bool is_skipped(std::string_view name) {
    std::erase(unmatched_, name);
    return std::ranges::find(skip_, name) != skip_.end();
  }

  const std::vector<std::string>& skip_;
  std::vector<std::string> unmatched_;
};

void add_with_texts(Pipeline& pipeline, std::string_view name, std::string_view option,
                    const std::vector<std::string>& texts) {
  const Pass& pass = *PassRegistry().find(name);
  PassArguments arguments(pass);
  for (const std::string& text : texts) arguments.set(option, text);
  if (!texts.empty()) pipeline.add(pass, std::move(arguments));
}

// Constants are found by name, so they go before stripping. Stripping goes before all that
// optimises, so that debug information cannot have changed the code.
Pipeline opening_passes(const OptimizeOptions& options) {
  Pipeline pipeline;
  std::vector<std::string> assignments;
  for (const SpecValue& value : options.spec_values) assignments.push_back(concat(value.constant, '=', value.value));
  add_with_texts(pipeline, "specialize", "set", assignments);
  if (options.entry_point) add_with_texts(pipeline, "keep-entry-point", "name", {*options.entry_point});
  return options.strip_debug ? pipeline.add("strip-debug") : pipeline;
}

}  // namespace

Pipeline requested_passes(const OptimizeOptions& options) {
  Pipeline pipeline = opening_passes(options);
  return options.trim_interface ? pipeline.add("trim-interface") : pipeline;
}

Pipeline optimization_pipeline(const OptimizeOptions& options) {
  Planner plan(options.skip);
  const bool legalizes = options.legalize_hlsl;
  const auto add_cleanup = [&](Pipeline& pipeline, bool promotes_handles) {
    plan.add(pipeline, "simplify", {{"promote-handles", promotes_handles}, {"fast-math", options.fast_math}});
    plan.add(pipeline, "remove-dead-code");
  };

  Pipeline pipeline = opening_passes(options);
  // Whether a copy of a function is smaller than a call to it shows only once it is clean.
  if (options.minimize_size) {
    plan.add(pipeline, "pass-arguments-by-value");
    plan.add(pipeline, "split-variables");
    add_cleanup(pipeline, false);
  }
  plan.add(pipeline, "inline", {{"only-to-shrink", options.minimize_size}, {"force-handles", legalizes}});
  plan.add(pipeline, "pass-arguments-by-value");
  plan.add(pipeline, "localize-private-variables");
  plan.add(pipeline, "split-variables");
  add_cleanup(pipeline, legalizes);

  // These are quick where they find nothing, so the two sweeps run again only when one has.
  Pipeline round;
  plan.add(round, "split-variables");
  plan.add(round, "propagate-array-copies");
  plan.add(round, "unroll-loops", {{"only-to-shrink", options.minimize_size && !legalizes}});
  plan.add(round, "hoist-loop-invariants");
  plan.add(round, "hoist-shared-code");
  plan.add(round, "convert-ifs");
  plan.add(round, "merge-ifs");
  Pipeline cleanup;
  add_cleanup(cleanup, legalizes);
  pipeline.repeat(std::move(round), std::move(cleanup));

  if (legalizes) pipeline.add("check-resources");
  plan.add(pipeline, options.trim_interface ? "trim-interface" : "remove-unused-globals");
  plan.check_all_matched();
  return pipeline;
}

}  // namespace nacre
