// NACRE_FAULT_SEED plants other faults.
#include "nacre/verify.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "corpus/for_each_module.hpp"
#include "corpus/planted_faults.hpp"
#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/validate.hpp"

namespace nacre::test {
namespace {

// Shares are promised for the whole corpus, not for a part that a setting has chosen.
bool is_whole_corpus() {
  return std::getenv("NACRE_CORPUS_FILTER") == nullptr && std::getenv("NACRE_CORPUS_SAMPLE") == nullptr;
}

Shader optimized(Shader shader) {
  optimization_pipeline().run(shader).value();
  return read_spirv(write_spirv(shader).value()).value();
}

TEST_F(Corpus, OptimizedModulesDoTheSame) {
  std::size_t judged = 0;
  double share_run = 0;
  for_each_module([&](const CorpusModule& module) {
    Shader shader = read_spirv(module.words).value();
    const Verdict verdict = verify(shader, optimized(shader));
    if (verdict.outcome == Outcome::Same) {
      ++judged;
      share_run += verdict.share_run;
    } else if (verdict.outcome == Outcome::Different) {
      ADD_FAILURE() << verdict.describe();
      VerifyingObserver observer(shader);
      optimization_pipeline().run(shader, {.check = false, .observers = {&observer}}).value();  // names the pass
    }
  });
  std::printf("%zu of %zu modules judged; on average %.1f%% of their code ran\n", judged, corpus().size(),
              100 * share_run / static_cast<double>(judged));
  EXPECT_GE(judged * 100, is_whole_corpus() ? corpus().size() * 85 : 1);
}

TEST_F(Corpus, PlantedFaultsAreCaught) {
  constexpr std::array kinds = {"operation", "comparison", "constant", "phi argument"};
  constexpr VerifyOptions as_command = {.variations = VerifyOptions::thorough_variations};
  const std::size_t faults = is_whole_corpus() ? 300 : 20;
  const char* seed = std::getenv("NACRE_FAULT_SEED");
  std::mt19937 random(seed != nullptr ? std::stoul(seed) : 1);
  std::array<std::size_t, kinds.size()> caught = {};
  std::size_t planted = 0;
  for (std::size_t tries = 0; planted < faults && tries < 100 * faults; ++tries) {
    const CorpusModule& module = corpus()[random() % corpus().size()];
    const Shader original = read_spirv(module.words).value();
    Shader faulty = optimized(original);
    const std::size_t kind = planted % kinds.size();
    const std::string fault = plant_fault(faulty, static_cast<FaultKind>(kind), random);
    if (fault.empty()) continue;
    ++planted;
    ASSERT_FALSE(validate(faulty)) << module.path << ": " << fault;
    const Verdict verdict = verify(original, faulty, as_command);
    // The fault must be the cause. For the seeds alone, the test above shows that.
    if (verdict.variation != 0) {
      ASSERT_NE(verify(original, optimized(original), as_command).outcome, Outcome::Different) << module.path;
    }
    if (verdict.outcome == Outcome::Different) {
      ++caught[kind];
    } else {
      std::printf("missed in %s: %s (%s)\n", module.path.c_str(), fault.c_str(), verdict.describe().c_str());
    }
  }
  std::size_t total = 0;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    std::printf("%s: %zu caught\n", kinds[kind], caught[kind]);
    total += caught[kind];
  }
  std::printf("%zu of %zu faults caught\n", total, planted);
  if (!is_whole_corpus() && planted < faults) GTEST_SKIP() << "these modules have too few places for faults";
  EXPECT_EQ(planted, faults);
  EXPECT_GE(total * 100, is_whole_corpus() ? faults * 80 : 1);
}

}  // namespace
}  // namespace nacre::test
