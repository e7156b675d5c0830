// A short run of each fuzz target, the same every time. NACRE_FUZZ_TRIALS=N makes it longer.
#include <gtest/gtest.h>

#include "fuzz/harness/mutator.hpp"
#include "fuzz/harness/seeds.hpp"
#include "fuzz/harness/targets.hpp"
#include "support/setting.hpp"

namespace nacre::test {
namespace {

class Fuzz : public ::testing::TestWithParam<std::size_t> {};

TEST_P(Fuzz, MutatedSeedsShowNoFault) {
  const FuzzTarget& target = fuzz_targets()[GetParam()];
  const std::vector<std::string> seeds = fuzz_seeds(target.takes_text);
  const auto trials = static_cast<std::uint32_t>(number_setting("NACRE_FUZZ_TRIALS", 6000));
  std::uint32_t accepted = 0;
  for (std::uint32_t trial = 0; trial < trials; ++trial) {
    const std::string& seed = seeds[trial % seeds.size()];
    const FuzzOutcome outcome = target.run(target.takes_text ? mutate_text(seed, trial) : mutate_spirv(seed, trial));
    ASSERT_EQ(outcome.fault, "") << "trial " << trial;
    accepted += outcome.was_accepted ? 1 : 0;
  }
  EXPECT_GT(accepted, trials / 10) << "the changes are too heavy";
  EXPECT_LT(accepted, trials - trials / 10) << "the changes are too light";
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzz, ::testing::Range<std::size_t>(0, fuzz_targets().size()),
                         [](const auto& instance) { return std::string(fuzz_targets()[instance.param].name); });

}  // namespace
}  // namespace nacre::test
