// A difference counts only if the first shader's run can be trusted: it ended, no undefined value
// chose a branch or an address in it, and its results do not depend on which side of a divergent
// branch runs first. A run that cannot be trusted still counts if the two shaders agree on it.
#include "eval/verify/reference.hpp"

#include <algorithm>

#include "eval/verify/compare_traces.hpp"
#include "support/message.hpp"

namespace nacre::eval {
namespace {

// The second shader is taken never to end after this many times the first one's steps, and some.
constexpr std::uint64_t slowdown_limit = 32;
constexpr std::uint64_t spare_steps = 1'000'000;

EntryPoint find_twin(const Shader& shader, EntryPoint entry_point) {
  for (const EntryPoint twin : each_entry_point(shader))
    if (twin.stage() == entry_point.stage() && twin.entry_name() == entry_point.entry_name()) return twin;
  return {};
}

std::string name_entry(EntryPoint entry_point) {
  return concat(name_of(entry_point.stage()), " entry point '", entry_point.entry_name(), '\'');
}

Comparison run_second(Runner& runner, Trial& trial, double tolerance, std::uint64_t growth) {
  if (runner.workgroup_size(trial.world) != trial.setup.workgroup_size) return {"the size of a workgroup differs"};
  Launch launch = trial.launch;
  launch.step_limit =
      trial.trace.suspicion.empty() ? trial.steps * slowdown_limit * growth + spare_steps : 2 * launch.step_limit;
  return compare_traces(trial.trace, runner.run(trial, launch), trial.world, tolerance);
}

}  // namespace

Reference::Reference(const Shader& shader, const VerifyOptions& options, Comparisons comparisons)
    : shader_(shader), options_(options), comparisons_(comparisons), constants_(shader), coverage_(shader) {
  check_subgroup_size(options.subgroup_size);
  for (const EntryPoint entry_point : each_entry_point(shader))
    explorers_.emplace_back(entry_point, constants_, coverage_, options_);
}

void Reference::compare_entry(Explorer& explorer, EntryPoint twin, Verdict& verdict, std::vector<bool>& has_run) const {
  Runner runner(twin);
  // A lowering may turn one instruction into any number, and then each run takes as many more steps.
  const std::uint64_t growth = std::max<std::uint64_t>(twin.shader().id_bound() / shader_.id_bound(), 1);
  const std::uint32_t runs_before = verdict.runs;
  std::string obstacle;
  for (std::size_t index = 0; Trial* trial = explorer.trial(index); ++index) {
    if (comparisons_ == Comparisons::One && index != 0) explorer.trial(index - 1)->forget_results();
    Comparison comparison;
    try {
      comparison = run_second(runner, *trial, options_.tolerance, growth);
    } catch (const Stop& stop) {
      obstacle = concat("in the second, ", stop.message);
      if (stop.reason == Stop::Unsupported) continue;
      comparison.difference = concat("the first ends after ", trial->steps, " steps, but ", obstacle);
    }
    if (comparison.difference.empty()) {
      ++verdict.runs;
      verdict.values_compared += comparison.values;
      verdict.first_instructions += trial->trace.instructions;
      verdict.second_instructions += comparison.second_instructions;
      for (std::size_t i = 0; i < trial->executed.size(); ++i)
        if (trial->executed[i]) has_run[explorer.instructions()[i]] = true;
    } else if (!trial->trace.suspicion.empty()) {
      obstacle = trial->trace.suspicion;
    } else if (explorer.depends_on_order(*trial)) {
      obstacle = "the results depend on the order of the invocations";
    } else {
      verdict.outcome = Outcome::Different;
      verdict.message =
          concat(explorers_.size() > 1 ? concat("in ", name_entry(twin), ", ") : "", comparison.difference);
      verdict.seed = trial->world.seed();
      verdict.variation = trial->variation;
      return;
    }
  }
  if (verdict.runs == runs_before)
    verdict.message = concat("no run of ", name_entry(twin),
                             " could be compared: ", obstacle.empty() ? explorer.obstacle() : obstacle);
}

Verdict Reference::compare(const Shader& other) {
  Verdict verdict;
  std::vector<bool> may_run(shader_.id_bound());
  std::vector<bool> has_run(shader_.id_bound());
  for (Explorer& explorer : explorers_) {
    for (const Id id : explorer.instructions()) may_run[id] = true;
    if (verdict.outcome == Outcome::Different) continue;
    if (const EntryPoint twin = find_twin(other, explorer.entry_point())) {
      compare_entry(explorer, twin, verdict, has_run);
    } else {
      verdict.outcome = Outcome::Different;
      verdict.message = concat("the second has no ", name_entry(explorer.entry_point()));
    }
  }
  const auto count = [](const std::vector<bool>& set) {
    return static_cast<double>(std::count(set.begin(), set.end(), true));
  };
  verdict.share_run = count(has_run) / std::max(count(may_run), 1.0);
  if (!verdict.message.empty()) return verdict;
  if (verdict.values_compared != 0) {
    verdict.outcome = Outcome::Same;
  } else {
    verdict.message =
        explorers_.empty() ? "there is no entry point" : "no run had a defined output, write or other effect";
  }
  return verdict;
}

}  // namespace nacre::eval
