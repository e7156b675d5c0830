// The traps on the driver, before and after -O, and the interpreter against the driver.
#include <algorithm>

#include "driver/interpret.hpp"
#include "driver/optimized.hpp"
#include "driver/trap_models.hpp"
#include "driver/traps.hpp"
#include "vulkan/compare.hpp"
#include "vulkan/fixture.hpp"
#include "vulkan/variants.hpp"

namespace nacre::test {
namespace {

// SPIR-V 1.3 has OpKill where 1.6 has demote, and lists fewer variables in an entry point.
const std::array<const char*, 2> targets = {"vulkan1.1", "vulkan1.3"};

// Vulkan lets a driver turn x - x into 0 unless it is marked NoContraction, and lavapipe does so.
// Nacre promises more. The marks go on after -O, which therefore gets no help from them.
Module for_driver(const std::string& trap, const Module& module) {
  return trap == "signed_zero_nan.comp" ? without_contraction(module) : module;
}

class ComputeTrap : public ::testing::TestWithParam<std::string> {};

TEST_P(ComputeTrap, GivesItsValuesBeforeAndAfter) {
  NACRE_SKIP_WITHOUT_DRIVER();
  const Module input = for_driver(GetParam(), compile_trap(GetParam()));
  const Module output = for_driver(GetParam(), optimized(compile_trap(GetParam())));
  for (std::uint32_t seed = 0; seed < trap_seeds; ++seed) {
    const DriverInputs inputs = trap_inputs(seed);
    const Words before = run_on_driver(input, inputs).buffers.at({0, 0});
    ASSERT_EQ(differences(expected_trap_buffer(GetParam(), inputs, before), before), "") << "before -O, seed " << seed;
    ASSERT_EQ(differences(before, run_on_driver(output, inputs).buffers.at({0, 0})), "") << "after -O, seed " << seed;
  }
}

TEST_P(ComputeTrap, GivesTheDriversValuesInTheInterpreter) {
  NACRE_SKIP_WITHOUT_DRIVER();
  const Module input = compile_trap(GetParam());
  for (const Module& module : {input, optimized(input)}) {
    for (std::uint32_t seed = 0; seed < trap_seeds; ++seed) {
      const DriverInputs inputs = trap_inputs(seed);
      const Words real = run_on_driver(for_driver(GetParam(), input), inputs).buffers.at({0, 0});
      const Interpreted interpreted = interpret(module, inputs, {0, 0});
      // Another device may regroup the loop of subgroup_divergence.comp.
      const Words expected =
          driver_info().is_lavapipe ? real : expected_trap_buffer(GetParam(), inputs, interpreted.words);
      ASSERT_EQ(differences(expected, interpreted.words), "") << "seed " << seed;
      ASSERT_EQ(std::ranges::count(interpreted.is_undefined, true), 0) << "seed " << seed;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ComputeTrap, ::testing::ValuesIn(compute_trap_names()), trap_test_name);

class GraphicsTrap : public ::testing::TestWithParam<std::string> {};

TEST_P(GraphicsTrap, DrawsTheSameBeforeAndAfter) {
  NACRE_SKIP_WITHOUT_DRIVER();
  for (const char* target : targets) {
    const Module input = compile_trap(GetParam(), {"--target-env", target});
    // Another device may give RelaxedPrecision and unmarked products other roundings after -O.
    const double tolerance = driver_info().is_lavapipe ? 0 : 1e-3;
    const DriverComparison result = compare_on_driver(input, optimized(input), {.runs = 8, .tolerance = tolerance});
    EXPECT_EQ(result.verdict, DriverComparison::Same) << target << ": " << result.reason;
  }
}

INSTANTIATE_TEST_SUITE_P(, GraphicsTrap, ::testing::ValuesIn(trap_names({".frag", ".vert", ".tesc"})), trap_test_name);

TEST(TrapOnDriver, KillInContinueDiscardsTheSameFragments) {
  NACRE_SKIP_WITHOUT_DRIVER();
  const Module input = compile_trap("kill_in_continue.frag", {"--target-env", targets[0]});
  // Seed 1 has negative weights, and seed 2 large sums.
  for (const std::uint32_t seed : {1U, 2U}) {
    const Words pixels = run_on_driver(optimized(input), {.seed = seed}).colors.at(0);
    const Words original = run_on_driver(input, {.seed = seed}).colors.at(0);
    const auto discarded = std::ranges::count(pixels, untouched_word);
    EXPECT_GT(discarded, 0);
    EXPECT_LT(discarded, std::ssize(pixels));
    for (std::size_t i = 0; i < pixels.size(); ++i)
      ASSERT_EQ(pixels[i] == untouched_word, original[i] == untouched_word);
  }
}

TEST(TrapOnDriver, ADemotedFragmentMakesOnlyItsFirstStore) {
  NACRE_SKIP_WITHOUT_DRIVER();
  const Words d = run_on_driver(optimized(compile_trap("demote_helper.frag"))).buffers.at({0, 0});
  for (std::uint32_t pixel = 0; pixel < 64; ++pixel) EXPECT_EQ(d.at(64 + pixel), 2 - pixel % 2) << pixel;
}

TEST(TrapOnDriver, AnInvariantPositionHasTheSameBitsInBothBuilds) {
  NACRE_SKIP_WITHOUT_DRIVER();
  const Words plain = run_on_driver(optimized(compile_trap("invariant_position.vert")), {.seed = 1}).vertices;
  const Words extra =
      run_on_driver(optimized(compile_trap("invariant_position.vert", {"-DEXTRA"})), {.seed = 1}).vertices;
  // Each record is the position, then the other output.
  ASSERT_EQ(plain.size(), extra.size());
  for (std::size_t i = 0; i < plain.size(); ++i) EXPECT_EQ(plain[i] == extra[i], i % 8 < 4) << i;
}

}  // namespace
}  // namespace nacre::test
