#include "corpus/for_each_module.hpp"
#include "nacre/spirv.hpp"
#include "nacre/verify.hpp"

namespace nacre::test {
namespace {

TEST_F(Corpus, PassesOutsideTheOptimiserKeepValidityAndMeaning) {
  const Pipeline pipeline = Pipeline::parse("merge-returns,narrow-loads,multiply-by-shifting,strip-reflection").value();
  for_each_module([&](const CorpusModule& module) {
    const Shader original = read_spirv(module.words).value();
    Shader shader = original;
    if (!pipeline.run(shader).value()) return;
    const Module words = write_spirv(shader).value();
    EXPECT_EQ(spirv_val(words, module.validator_flags), "");
    const Verdict verdict = verify(original, read_spirv(words).value(), {.seeds = 4, .step_limit = 200'000});
    EXPECT_NE(verdict.outcome, Outcome::Different) << verdict.describe();
  });
}

}  // namespace
}  // namespace nacre::test
