#include "generator/plans.hpp"

#include <algorithm>
#include <array>

#include "generator/random.hpp"
#include "nacre/error.hpp"

namespace nacre::test {
namespace {

// fast-math is meant to change results.
std::string with_random_flags(const Pass& pass, Random& random) {
  std::string flags;
  for (const PassOption& option : pass.options) {
    if (option.type != OptionType::Flag || option.name == "fast-math" || !random.chance(25)) continue;
    flags.append(flags.empty() ? "(" : ",").append(option.name);
    flags += option.default_value == "true" ? "=false" : "=true";
  }
  return std::string(pass.name) + flags + (flags.empty() ? "" : ")");
}

Steps round_trip(std::uint64_t /*seed*/, const PassRegistry& /*registry*/) { return {"spirv"}; }

// Half the programs are optimised in the shape that the reader gives, as real ones are.
Steps optimize(std::uint64_t seed, const PassRegistry& /*registry*/) {
  return seed % 2 == 0 ? Steps{"-O", "spirv"} : Steps{"spirv", "-O", "spirv"};
}

Steps size_and_variants(std::uint64_t seed, const PassRegistry& /*registry*/) {
  return {seed % 2 == 0 ? "-Os" : "variant", "spirv"};
}

// Optimised code has fewer odd phis, so some programs leave SSA with only their variables promoted.
Steps registers(std::uint64_t seed, const PassRegistry& /*registry*/) {
  Random random(~seed);
  Steps steps = {random.pick({"compile", "compile-phi-webs", "promote-variables,lower-locals-to-regs,convert-from-ssa",
                              "promote-variables,convert-from-ssa(phi-webs-only)"})};
  if (random.chance(30)) steps.emplace_back("spirv");
  return steps;
}

Steps random_order(std::uint64_t seed, const PassRegistry& registry) {
  Random random(~seed);
  const std::vector<const Pass*> passes = registry.all();
  Steps steps(random.between(2, 9));
  for (std::string& step : steps)
    step = random.chance(8) ? random.pick({"spirv", "-O"}) : with_random_flags(*random.pick(passes), random);
  if (random.chance(50)) steps.emplace_back("spirv");
  // Byte addresses have no SPIR-V form.
  steps.erase(std::remove(std::ranges::find(steps, "lower-explicit-io"), steps.end(), "spirv"), steps.end());
  return steps;
}

Steps targets(std::uint64_t seed, const PassRegistry& /*registry*/) {
  return {seed % 2 == 0 ? "compile-scalar" : "compile-vec4", "spirv"};
}

constexpr std::array all_plans = {
    Plan{"round-trip", "Write SPIR-V and read it again", round_trip},
    Plan{"optimize", "-O, then SPIR-V", optimize},
    Plan{"other-goals", "-Os, or a variant of a prepared shader", size_and_variants},
    Plan{"registers", "Into register form", registers},
    Plan{"targets", "Lowered for a target, into register form", targets},
    Plan{"random", "Any of the passes, in any order", random_order},
};

}  // namespace

Trial Plan::trial(std::uint64_t seed, const GeneratorOptions& options, const PassRegistry& registry) const {
  return {.program = generate_program(seed, options), .steps = steps(seed, registry), .registry = registry};
}

std::span<const Plan> plans() { return all_plans; }

const Plan& plan_named(std::string_view name) {
  for (const Plan& plan : all_plans)
    if (plan.name == name) return plan;
  throw Error("there is no plan named '" + std::string(name) + "'");
}

}  // namespace nacre::test
