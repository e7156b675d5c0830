// The corpus on the driver, before and after -O. The driver takes far longer to compile a module
// than Nacre does, so this runs every 23rd, or every Nth with NACRE_DRIVER_SAMPLE=N.
#include <algorithm>
#include <iostream>

#include "corpus/for_each_module.hpp"
#include "driver/optimized.hpp"
#include "support/setting.hpp"
#include "vulkan/compare.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

constexpr std::size_t default_sample = 23;
// Of fewer modules than this, the share that is judged says little.
constexpr std::size_t fair_sample = 90;

TEST_F(Corpus, OptimizedModulesGiveTheSameResultsOnTheDriver) {
  NACRE_SKIP_WITHOUT_DRIVER();
  const std::string sample = setting("NACRE_DRIVER_SAMPLE");
  if (sample.empty() && !driver_info().is_lavapipe)
    GTEST_SKIP() << "seeded data can hang a real device; NACRE_DRIVER_SAMPLE runs this anyway";
  const std::size_t step = sample.empty() ? default_sample : std::max(std::stoul(sample), 1UL);
  std::size_t seen = 0;
  std::size_t tried = 0;
  std::size_t exact = 0;
  std::map<DriverComparison::Verdict, std::size_t> verdicts;
  for_each_module([&](const CorpusModule& module) {
    if (seen++ % step != 0) return;
    ++tried;
    const DriverComparison result =
        compare_on_driver(module.words, optimized(module.words), {.inputs = {.groups = {2, 1, 1}, .cpu_seconds = 10}});
    EXPECT_NE(result.verdict, DriverComparison::Different) << result.reason;
    ++verdicts[result.verdict];
    if (result.verdict != DriverComparison::Same) std::cout << module.path << ": " << result.reason << '\n';
    exact += result.verdict == DriverComparison::Same && result.is_exact ? 1 : 0;
  });

  std::cout << driver_info().name << ", " << tried << " of " << seen << " modules\n";
  for (const auto& [verdict, count] : verdicts) std::cout << verdict << ": " << count << '\n';
  std::cout << "same bit for bit: " << exact << '\n';
  if (tried >= fair_sample && driver_info().is_lavapipe && setting("NACRE_CORPUS_FILTER").empty()) {
    EXPECT_GE(verdicts[DriverComparison::Same] * 100, tried * 75);
  }
}

}  // namespace
}  // namespace nacre::test
