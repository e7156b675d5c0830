#include "nacre/compile.hpp"

#include <iostream>
#include <map>

#include "corpus/for_each_module.hpp"
#include "nacre/spirv.hpp"
#include "nacre/validate.hpp"
#include "nacre/verify.hpp"
#include "support/register_form.hpp"

namespace nacre::test {
namespace {

void expect_right_register_form(const CorpusModule& module, bool phi_webs_only, std::size_t& judged) {
  const Shader original = read_spirv(module.words).value();
  Shader shader = original;
  const CompileOptions options = {.from_ssa = {.phi_webs_only = phi_webs_only}};
  compile(shader, options).value();
  if (const auto fault = validate(shader)) FAIL() << fault->what();
  EXPECT_FALSE(convert_from_ssa(shader, options.from_ssa)) << "a second run changed the shader";

  const Module written = write_spirv(shader, {.phis = Phis::None}).value();
  EXPECT_EQ(spirv_val(written, module.validator_flags), "");
  EXPECT_EQ(count_op_phis(written), 0U);
  const Verdict verdict = verify(original, shader, {.seeds = 3, .step_limit = 400'000});
  EXPECT_NE(verdict.outcome, Outcome::Different) << verdict.describe();
  judged += verdict.outcome == Outcome::Same ? 1 : 0;
}

class CompiledCorpus : public Corpus, public ::testing::WithParamInterface<bool> {};

TEST_P(CompiledCorpus, IsValidHasNoPhiAndComputesTheSame) {
  std::size_t judged = 0;
  for_each_module([&](const CorpusModule& module) { expect_right_register_form(module, GetParam(), judged); });
  std::cout << "the interpreter judged " << judged << " of " << corpus().size() << " modules\n";
  EXPECT_GT(judged * 2, corpus().size());
}

INSTANTIATE_TEST_SUITE_P(Modes, CompiledCorpus, ::testing::Bool(),
                         [](const auto& mode) { return mode.param ? "PhiWebsOnly" : "AllValues"; });

TEST_F(Corpus, CoalescingBeatsItsBaselines) {
  const Pipeline optimize = optimization_pipeline();
  std::map<Coalescing, RegisterStatistics> totals;
  for_each_module([&](const CorpusModule& module) {
    Shader optimized = read_spirv(module.words).value();
    optimize.run(optimized).value();
    for (const Coalescing method : {Coalescing::ByWeight, Coalescing::InProgramOrder, Coalescing::None}) {
      Shader shader = optimized;
      convert_from_ssa(shader, {.phi_webs_only = true, .coalescing = method});
      const RegisterStatistics counts = count_registers(shader);
      totals[method].copies += counts.copies;
      totals[method].weighted_copies += counts.weighted_copies;
    }
  });
  const RegisterStatistics& own = totals[Coalescing::ByWeight];
  EXPECT_LE(own.copies * 100, totals[Coalescing::None].copies * 15);
  // A sample of the corpus may hold no module on which the two differ.
  const unsigned margin = corpus().size() > 2000 ? 1 : 0;
  EXPECT_LE(own.copies + margin, totals[Coalescing::InProgramOrder].copies);
  EXPECT_LE(own.weighted_copies + margin, totals[Coalescing::InProgramOrder].weighted_copies);
}

TEST_F(Corpus, GoingBackToSsaCostsUnderTwoPercent) {
  const Pipeline optimize = optimization_pipeline();
  const auto size_of = [](const Shader& shader) { return count_instructions(write_spirv(shader).value()).all; };
  std::size_t direct = 0;
  std::size_t round_trip = 0;
  for_each_module([&](const CorpusModule& module) {
    Shader shader = read_spirv(module.words).value();
    optimize.run(shader).value();
    direct += size_of(shader);
    compile(shader).value();
    lower_regs_to_ssa(shader);
    if (const auto fault = validate(shader)) FAIL() << fault->what();
    optimize.run(shader).value();
    round_trip += size_of(shader);
  });
  std::cout << "instructions: " << direct << " after -O, " << round_trip << " by way of registers\n";
  EXPECT_LT(round_trip * 100, direct * 102);
}

}  // namespace
}  // namespace nacre::test
