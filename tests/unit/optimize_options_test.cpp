#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/statistics.hpp"
#include "nacre/verify.hpp"
#include "support/glsl.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

Shader compute_shader(const std::string& code) {
  return read_spirv(compile_glsl(R"(#version 460
    #extension GL_EXT_control_flow_attributes : require
    layout(std430, binding = 0) buffer Data { uint d[64]; };
  )" + code,
                                 "comp"))
      .value();
}

Statistics optimize_and_count(const std::string& code, const OptimizeOptions& options = {}) {
  const Shader original = compute_shader(code);
  Shader shader = original;
  optimization_pipeline(options).run(shader, {.check = true, .observers = {}}).value();
  write_valid(shader);
  const Verdict verdict = verify(original, shader);
  EXPECT_EQ(verdict.outcome, Outcome::Same) << verdict.describe();
  return count_statistics(shader);
}

const std::string calls = R"(
  uint twice(uint x) { return x + x; }
  uint mash(uint x) { x ^= x >> 7; x *= 0x9e3779b1u; x ^= x >> 11; x *= 0x85ebca6bu; return x ^ (x >> 13); }
  uint once(uint x) { return mash(x) + mash(x + 1u) + mash(x + 2u); }
  void main() { d[0] = once(twice(d[1])) + twice(d[2]); })";

TEST(OptimizeOptions, SizeKeepsOnlyTheCallsThatSaveCode) {
  const Statistics fast = optimize_and_count(calls);
  const Statistics small = optimize_and_count(calls, {.minimize_size = true});
  EXPECT_EQ(fast.functions, 1U);
  EXPECT_EQ(small.functions, 2U);
  EXPECT_LT(small.instructions, fast.instructions);
}

TEST(OptimizeOptions, SkipLeavesOutAPassOrAStep) {
  EXPECT_EQ(optimize_and_count(calls, {.skip = {"inline"}}).functions, 4U);
  EXPECT_EQ(optimize_and_count(calls).local_variables, 0U);
  const std::string loop = "void main() { uint x = 0u; for (uint i = 0u; i < (d[0] & 7u); ++i) x += d[i]; d[9] = x; }";
  EXPECT_EQ(optimize_and_count(loop, {.skip = {"promote-variables"}}).local_variables, 2U);
  EXPECT_THROW(optimization_pipeline({.skip = {"inlin"}}), Error);
}

TEST(OptimizeOptions, LoopHintsDecideUnrolling) {
  const auto loop = [](const std::string& hint, int trips) {
    return "void main() { " + hint + " for (int i = 0; i < " + std::to_string(trips) +
           "; ++i) d[i] = d[i + 1] * d[i + 2]; }";
  };
  EXPECT_EQ(optimize_and_count(loop("", 20)).loops, 1U);
  EXPECT_EQ(optimize_and_count(loop("[[unroll]]", 20)).loops, 0U);
  EXPECT_EQ(optimize_and_count(loop("[[unroll]]", 20), {.minimize_size = true}).loops, 1U);
  EXPECT_EQ(optimize_and_count(loop("", 1)).loops, 0U);
  EXPECT_EQ(optimize_and_count(loop("[[dont_unroll]]", 1)).loops, 1U);
}

TEST(OptimizeOptions, CallsThatWouldExplodeStayCalls) {
  std::string code = "uint f0(uint x) { return x * x + 1u; }\n";
  for (int level = 1; level <= 40; ++level) {
    const std::string callee = "f" + std::to_string(level - 1);
    code += "uint f" + std::to_string(level) + "(uint x) { return " + callee + "(" + callee + "(x) ^ 3u); }\n";
  }
  Shader shader = compute_shader(code + "void main() { d[0] = f40(d[1]); }");
  const Statistics before = count_statistics(shader);
  optimization_pipeline().run(shader).value();
  write_valid(shader);
  EXPECT_LT(count_statistics(shader).instructions, before.instructions * 2);
  EXPECT_GT(count_statistics(shader).functions, 1U);
}

TEST(OptimizeOptions, NestedUnrollHintsStopAtTheBudget) {
  std::string code = "void main() { uint x = d[0];";
  for (const char* i : {"i", "j", "k"})
    code += std::string(" [[unroll]] for (int ") + i + " = 0; " + i + " < 2000; ++" + i + ")";
  Shader shader = compute_shader(code + " x = x * x + 1u; d[1] = x; }");
  optimization_pipeline().run(shader).value();
  EXPECT_EQ(count_statistics(shader).loops, 2U);
}

}  // namespace
}  // namespace nacre::test
