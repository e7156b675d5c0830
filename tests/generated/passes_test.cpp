// A short run of what ./dev soak does at length.
#include <gtest/gtest.h>

#include <algorithm>

#include "generator/on_driver.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

void expect_nothing_found(Trial trial, unsigned seed) {
  if (!trial.run()) return;
  trial.shrink();
  FAIL() << "seed " << seed << ":\n" << trial.describe();
}

class Generated : public testing::TestWithParam<std::size_t> {};

TEST_P(Generated, KeepTheirMeaning) {
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed) {
    Trial trial = plans()[GetParam()].trial(seed);
    trial.runs_spirv_val = seed % 3 == 0;
    expect_nothing_found(std::move(trial), seed);
  }
}

INSTANTIATE_TEST_SUITE_P(Plans, Generated, testing::Range<std::size_t>(0, plans().size()), [](const auto& instance) {
  std::string name(plans()[instance.param].name);
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(GeneratedOnDriver, AgreeWithTheInterpreterAfterOptimising) {
  NACRE_SKIP_WITHOUT_DRIVER();
  for (unsigned seed = 0; seed < 40; ++seed) {
    const std::optional<Finding> finding = driver_trial(plan_named("optimize"), seed).run();
    EXPECT_FALSE(finding) << "seed " << seed << ": " << finding->detail;
  }
}

}  // namespace
}  // namespace nacre::test
