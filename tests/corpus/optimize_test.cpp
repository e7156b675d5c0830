#include "nacre/optimize.hpp"

#include "corpus/for_each_module.hpp"
#include "nacre/spirv.hpp"

namespace nacre::test {
namespace {

TEST_F(Corpus, OptimizedModulesAreValid) {
  const Pipeline pipeline = optimization_pipeline();
  for_each_module([&](const CorpusModule& module) {
    Shader shader = read_spirv(module.words).value();
    pipeline.run(shader, {.check = true, .observers = {}}).value();
    EXPECT_EQ(spirv_val(write_spirv(shader).value(), module.validator_flags), "");
  });
}

}  // namespace
}  // namespace nacre::test
