#include "nacre/optimize.hpp"

#include <map>
#include <sstream>

#include "corpus/for_each_module.hpp"
#include "nacre/specialize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/verify.hpp"

namespace nacre::test {
namespace {

void expect_valid_and_same(const CorpusModule& module, const Shader& original, const Shader& changed,
                           VerifyOptions options = {}) {
  const Module written = write_spirv(changed).value();
  EXPECT_EQ(spirv_val(written, module.validator_flags), "");
  options.seeds = 3;
  options.step_limit = 200'000;
  const Verdict verdict = verify(original, read_spirv(written).value(), options);
  EXPECT_NE(verdict.outcome, Outcome::Different) << verdict.describe();
}

TEST_F(Corpus, OptimizedModulesAreValid) {
  const Pipeline pipeline = optimization_pipeline();
  for_each_module([&](const CorpusModule& module) {
    Shader shader = read_spirv(module.words).value();
    pipeline.run(shader, {.check = true, .observers = {}}).value();
    EXPECT_EQ(spirv_val(write_spirv(shader).value(), module.validator_flags), "");
  });
}

TEST_F(Corpus, SmallestModulesAreValidAndTheSame) {
  const Pipeline pipeline = optimization_pipeline({.trim_interface = true, .minimize_size = true, .strip_debug = true});
  for_each_module([&](const CorpusModule& module) {
    const Shader original = read_spirv(module.words).value();
    Shader shader = original;
    pipeline.run(shader).value();
    expect_valid_and_same(module, original, shader);
  });
}

// Each constant is given its own default, in a variant of the prepared module.
TEST_F(Corpus, VariantsAreValidAndTheSame) {
  for_each_module([&](const CorpusModule& module) {
    const Shader original = read_spirv(module.words).value();
    std::multimap<std::uint32_t, std::uint64_t> bits_by_id;
    for (const Inst global : original.globals())
      if (const Value id = global.decoration(Decoration::SpecId)) bits_by_id.emplace(id.literal(1), global.bits());
    std::vector<SpecValue> defaults;
    for (const auto& [id, bits] : bits_by_id) {
      std::ostringstream text;
      text << "0x" << std::hex << bits;
      if (bits_by_id.count(id) == 1)
        defaults.push_back({std::to_string(id), text.str()});  // else their defaults may differ
    }
    if (defaults.empty() && module.words.size() > 2000) return;  // the small ones cover copying
    const Shader variant = PreparedShader::prepare(original).value().variant(defaults).value();
    expect_valid_and_same(module, original, variant, {.vary_specialization = false});
  });
}

}  // namespace
}  // namespace nacre::test
