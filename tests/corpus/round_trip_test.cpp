#include <algorithm>
#include <iostream>

#include "corpus/for_each_module.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"

namespace nacre::test {
namespace {

// Text groups a struct's notes by member, so they come back in another order.
std::vector<Module> sorted_instructions(const Module& words) {
  std::vector<Module> instructions = {Module(words.begin(), words.begin() + 5)};
  for (auto at = words.begin() + 5; at != words.end(); at += *at >> 16U)
    instructions.emplace_back(at, at + (*at >> 16U));
  std::ranges::sort(instructions);
  return instructions;
}

TEST_F(Corpus, RoundTripIsValidAndAddsUnderOnePercent) {
  std::size_t before = 0;
  std::size_t after = 0;
  for_each_module([&](const CorpusModule& module) {
    const Shader shader = read_spirv(module.words).value();
    if (const auto fault = validate(shader)) FAIL() << fault->what();
    const Module written = write_spirv(shader).value();
    EXPECT_EQ(spirv_val(written, module.validator_flags), "");
    EXPECT_EQ(written[1], module.words[1]) << "the version changed";
    before += count_instructions(module.words).in_functions;
    after += count_instructions(written).in_functions;
  });
  std::cout << "instructions in functions: " << before << " before, " << after << " after\n";
  EXPECT_LT(after * 100, before * 101);
}

TEST_F(Corpus, TextLosesNothing) {
  for_each_module([](const CorpusModule& module) {
    const Shader shader = read_spirv(module.words).value();
    const std::string text = print_text(shader);
    Result<Shader> parsed = parse_text(text);
    ASSERT_TRUE(parsed) << parsed.error().describe("text");
    EXPECT_TRUE(print_text(*parsed) == text);
    const Module written = write_spirv(*parsed).value();
    EXPECT_EQ(spirv_val(written, module.validator_flags), "");
    EXPECT_TRUE(sorted_instructions(written) == sorted_instructions(write_spirv(shader).value()));
  });
}

}  // namespace
}  // namespace nacre::test
