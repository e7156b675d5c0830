#include "generator/on_driver.hpp"

#include <algorithm>

#include "generator/program_data.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {
namespace {

std::optional<Finding> check_on_driver(const Module& module, const DriverInputs& inputs, const Words& expected,
                                       const std::string& side) {
  try {
    const Words actual = run_on_driver(module, inputs).buffers.at(data_key);
    const auto [wanted, found] = std::ranges::mismatch(expected, actual);
    if (wanted == expected.end()) return {};
    const std::string kind = "the driver and the interpreter differ on " + side;
    return Finding{kind, kind + ": word " + std::to_string(wanted - expected.begin()) + " is " +
                             (found == actual.end() ? "missing" : std::to_string(*found)) + " on the driver, not " +
                             std::to_string(*wanted)};
  } catch (const CannotRun& error) {
    return Finding{"the driver cannot run " + side, "the driver cannot run " + side + ": " + error.what()};
  }
}

}  // namespace

std::optional<Finding> compare_with_driver(const Shader& before, const Shader& after) {
  constexpr std::uint32_t seeds = 4;
  const Module output = write_spirv(after).value();
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    const DriverInputs inputs = make_inputs(seed);
    const Words expected = interpret(before, inputs);
    std::optional<Finding> finding = check_on_driver(output, inputs, expected, "the output");
    if (!finding) continue;
    // Compiling is most of the cost, so the input goes to the driver only to place the blame.
    return check_on_driver(write_spirv(before).value(), inputs, expected, "the input").value_or(*finding);
  }
  return {};
}

Trial driver_trial(const Plan& plan, std::uint64_t seed, GeneratorOptions options) {
  options.special_floats = false;
  Trial trial = plan.trial(seed, options);
  std::erase(trial.steps, "lower-explicit-io");  // its result has no SPIR-V form
  trial.compare = compare_with_driver;
  return trial;
}

}  // namespace nacre::test
