// Register form on the driver. NACRE_DRIVER_SAMPLE=N takes every Nth module of the corpus.
#include "nacre/compile.hpp"

#include <iostream>
#include <map>

#include "nacre/spirv.hpp"
#include "support/glsl.hpp"
#include "support/register_form.hpp"
#include "support/setting.hpp"
#include "vulkan/compare.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

// Returns how many runs could be judged.
unsigned expect_same_when_compiled(const std::vector<CorpusModule>& modules, std::size_t step) {
  std::map<DriverComparison::Verdict, unsigned> tally;
  for (std::size_t i = 0; i < modules.size(); i += step) {
    for (const bool phi_webs_only : {false, true}) {
      Shader shader = read_spirv(modules[i].words).value();
      compile(shader, {.from_ssa = {.phi_webs_only = phi_webs_only}}).value();
      const DriverComparison result =
          compare_on_driver(modules[i].words, write_spirv(shader, {.phis = Phis::None}).value(), {.runs = 2});
      EXPECT_NE(result.verdict, DriverComparison::Different) << modules[i].path << ": " << result.reason;
      ++tally[result.verdict];
    }
  }
  for (const auto& [verdict, count] : tally) std::cout << verdict << ": " << count << '\n';
  return tally[DriverComparison::Same];
}

TEST(CompileOnDriver, OwnShadersComputeTheSame) {
  NACRE_SKIP_WITHOUT_DRIVER();
  EXPECT_GT(expect_same_when_compiled(own_shaders(), 1), 0U);
}

TEST(CompileOnDriver, TheCorpusComputesTheSame) {
  NACRE_SKIP_WITHOUT_DRIVER();
  if (const std::string obstacle = corpus_obstacle(); !obstacle.empty()) GTEST_SKIP() << obstacle;
  const std::size_t step = std::max<std::size_t>(number_setting("NACRE_DRIVER_SAMPLE", 60), 1);
  EXPECT_GT(expect_same_when_compiled(corpus(), step), 0U);
}

}  // namespace
}  // namespace nacre::test
