#include "nacre/specialize.hpp"

#include <cstring>
#include <thread>

#include "nacre/execute.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Not;

Shader kernel() {
  static const Module words = compile_glsl(R"(#version 460
    layout(local_size_x_id = 4) in;
    layout(std430, binding = 0) buffer Data { uint d[]; };
    layout(constant_id = 0) const uint COUNT = 3u;
    layout(constant_id = 1) const int STEP = 3;
    layout(constant_id = 2) const bool FLIP = false;
    layout(constant_id = 3) const float SCALE = 1.0;
    const uint TWICE = COUNT * 2u;
    uint rare(uint x) { for (uint i = 0u; i < x; ++i) d[7] += i; return x + 100u; }
    void main() {
      if (gl_LocalInvocationIndex != 0u) return;
      uint a[TWICE];
      for (uint i = 0u; i < TWICE; ++i) a[i] = i * 10u;
      d[0] = a[TWICE - 1u];
      d[1] = uint(STEP + 20);
      d[2] = FLIP ? rare(4u) : 1u;
      d[3] = uint(SCALE * 8.0);
      d[4] = gl_WorkGroupSize.x;
      switch (COUNT) { case 2u: d[5] = 2u; case 3u: d[5] += 3u; break; default: d[5] = 9u; }
    })",
                                           "comp", {"--target-env", "vulkan1.1"});
  return read_spirv(words).value();
}

std::vector<std::uint32_t> run(const Shader& shader, std::vector<SpecializedConstant> constants = {}) {
  Dispatch dispatch{.buffers = {{.bytes = std::vector<std::uint8_t>(32)}}, .constants = std::move(constants)};
  execute(read_spirv(write_valid(shader)).value(), dispatch).value();
  std::vector<std::uint32_t> words(8);
  std::memcpy(words.data(), dispatch.buffers[0].bytes.data(), 32);
  return words;
}

std::string error_for(const std::vector<SpecValue>& values) {
  Shader shader = kernel();
  const Result<bool> result = optimization_pipeline({.spec_values = values}).run(shader);
  return result ? "" : result.error().message();
}

const std::vector<SpecValue> all_values = {{"COUNT", "2"}, {"1", "-5"}, {"FLIP", "true"}, {"3", "0.5"}, {"4", "0x2"}};

TEST(Specialize, FreezesWhatDependsOnTheConstants) {
  Shader shader = kernel();
  optimization_pipeline({.spec_values = all_values}).run(shader, {.check = true, .observers = {}}).value();
  EXPECT_THAT(print_text(shader), Not(HasSubstr("spec_constant")));
  EXPECT_THAT(run(shader), ElementsAre(30, 15, 104, 4, 2, 5, 0, 6));
}

TEST(Specialize, LeavesTheOthersOpen) {
  Shader shader = kernel();
  optimization_pipeline({.spec_values = {{"STEP", "1"}}}).run(shader).value();
  EXPECT_THAT(run(shader, {{0, 5}, {1, 77}, {2, 1}}), ElementsAre(90, 21, 104, 8, 1, 9, 0, 6));
}

TEST(Specialize, CanFreezeTheRestAtTheirDefaults) {
  Shader shader = kernel();
  EXPECT_TRUE(specialize(shader, {{"FLIP", "1"}}, true));
  EXPECT_THAT(print_text(shader), Not(HasSubstr("spec_constant")));
  EXPECT_THAT(run(shader), ElementsAre(50, 23, 104, 8, 1, 3, 0, 6));
}

TEST(Specialize, CanChangeOnlyTheDefaults) {
  Shader shader = kernel();
  EXPECT_TRUE(set_spec_defaults(shader, {{"COUNT", "4"}}));
  EXPECT_FALSE(set_spec_defaults(shader, {{"COUNT", "4"}}));
  EXPECT_EQ(run(shader)[0], 70U);
  EXPECT_EQ(run(shader, {{0, 1}})[0], 10U);
}

TEST(Specialize, RefusesWhatDoesNotFit) {
  EXPECT_THAT(error_for({{"9", "1"}}), HasSubstr("no specialisation constant with id 9"));
  EXPECT_THAT(error_for({{"COUNTS", "1"}}), HasSubstr("no specialisation constant named COUNTS"));
  for (const SpecValue& bad : std::vector<SpecValue>{{"COUNT", "-1"},
                                                     {"COUNT", "1.5"},
                                                     {"COUNT", "4294967296"},
                                                     {"COUNT", ""},
                                                     {"STEP", "2147483648"},
                                                     {"FLIP", "2"},
                                                     {"SCALE", "true"},
                                                     {"SCALE", "1e99"}})
    EXPECT_THAT(error_for({bad}), HasSubstr("is no value for specialisation constant " + bad.constant)) << bad.value;
  EXPECT_THAT(error_for({{"COUNT", "0"}}), HasSubstr("an array's length is a positive integer"));
}

TEST(PreparedShader, MakesVariantsFromSeveralThreads) {
  const PreparedShader prepared = PreparedShader::prepare(kernel()).value();
  std::vector<Module> variants(4);
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < variants.size(); ++i)
      threads.emplace_back([&, i] {
        variants[i] = prepared.variant_spirv({{"COUNT", std::to_string(i + 1)}}).value();
      });
  }
  const std::array<std::uint32_t, 4> switched = {9, 5, 3, 9};
  for (std::uint32_t i = 0; i < variants.size(); ++i)
    EXPECT_THAT(run(read_spirv(variants[i]).value()), ElementsAre(20 * i + 10, 23, 1, 8, 1, switched.at(i), 0, 0));
  EXPECT_THAT(run(prepared.variant(all_values).value()), ElementsAre(30, 15, 104, 4, 2, 5, 0, 6));
  EXPECT_FALSE(prepared.variant({{"9", "1"}}));
}

TEST(PreparedShader, FindsNamesThatItWillStrip) {
  const PreparedShader prepared =
      PreparedShader::prepare(kernel(), {.trim_interface = true, .strip_debug = true}).value();
  const Shader variant = prepared.variant(all_values).value();
  EXPECT_THAT(disassemble(write_valid(variant)), Not(HasSubstr("OpName")));
  EXPECT_EQ(run(variant)[0], 30U);
}

TEST(KeepEntryPoint, RemovesTheOthersAndWhatOnlyTheyUse) {
  Shader shader = shader_with(R"(
    entry_point Fragment, @paint, "paint", @color
    execution_mode @paint, OriginUpperLeft
    @color: ptr<Output, f32> = variable Output [Location 0]
    fn @paint() {
      store @color, 1.0
      return
    })");
  Shader other = shader;
  EXPECT_TRUE(keep_entry_point(shader, "main"));
  EXPECT_FALSE(keep_entry_point(shader, "main"));
  EXPECT_THAT(disassemble(write_valid(shader)), Not(::testing::ContainsRegex("paint|color|OriginUpperLeft")));
  EXPECT_TRUE(keep_entry_point(other, "paint"));
  EXPECT_THAT(disassemble(write_valid(other)),
              ::testing::AllOf(HasSubstr("OpStore %color"), Not(HasSubstr("LocalSize"))));
  const Result<bool> missing = requested_passes({.entry_point = "mian"}).run(shader);
  ASSERT_FALSE(missing);
  EXPECT_EQ(missing.error().message(), "the module has no entry point named 'mian': it has 'main'");
}

}  // namespace
}  // namespace nacre::test
