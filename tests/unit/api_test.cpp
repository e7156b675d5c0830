// The one call, in C++ and in C.
#include "nacre/nacre.h"
#include "nacre/nacre.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

// Only the code that CUT_OUT switches on uses it.
constexpr const char* cut_out_threshold = "OpConstant %float 0.5\n";

class Api : public ::testing::Test {
 protected:
  ~Api() override { nacre_free_output(&output); }

  Module written() const { return {output.words, output.words + output.word_count}; }
  /// The message, or "done".
  std::string optimize(const NacreOptions& options) {
    const NacreStatus status = nacre_optimize(input.data(), input.size(), &options, &output);
    EXPECT_EQ(status == NACRE_SUCCESS, output.message == nullptr);
    return output.message != nullptr ? output.message : "done";
  }

  const Module input = compile_glsl_file(source_folder() + "/examples/shaders/lighting.frag");
  NacreOutput output = {};
};

TEST_F(Api, OptimisesWordsToWords) {
  const Module optimized = optimize_spirv(input).value();
  EXPECT_EQ(spirv_val(optimized), "");
  EXPECT_EQ(count_of(disassemble(optimized), "OpFunctionCall"), 0U);
  ASSERT_EQ(nacre_optimize(input.data(), input.size(), nullptr, &output), NACRE_SUCCESS);
  EXPECT_EQ(written(), optimized);
}

TEST_F(Api, ReturnsErrorsInOptionsAndInput) {
  EXPECT_THAT(optimize_spirv(input, {.skip = {"nothing"}}).error().message(), HasSubstr("nothing"));
  EXPECT_THAT(optimize_spirv(input, {.entry_point = "other"}).error().message(), HasSubstr("other"));
  EXPECT_EQ(optimize_spirv(std::span(input).first(3)).error().place(), "word 3");
}

// Each flag changes this shader, so a flag that went to the wrong field would show.
TEST_F(Api, EachFlagOfCIsItsOption) {
  const Module module = compile_glsl(R"(#version 450
    #extension GL_EXT_control_flow_attributes : require
    layout(binding = 0) uniform sampler2D unused;
    layout(location = 0) in float x;
    layout(location = 0) out float y;
    void main() {
      y = x * 0.0;
      [[unroll]] for (int i = 0; i < 16; ++i) y = sin(y) + x;
    })",
                                     "frag");
  const std::pair<NacreFlag, OptimizeOptions> flags[] = {{NACRE_TRIM_INTERFACE, {.trim_interface = true}},
                                                         {NACRE_MINIMIZE_SIZE, {.minimize_size = true}},
                                                         {NACRE_STRIP_DEBUG, {.strip_debug = true}},
                                                         {NACRE_LEGALIZE_HLSL, {.legalize_hlsl = true}},
                                                         {NACRE_FAST_MATH, {.fast_math = true}}};
  for (const auto& [flag, options] : flags) {
    NacreOptions given = {};
    given.flags = flag;
    ASSERT_EQ(nacre_optimize(module.data(), module.size(), &given, &output), NACRE_SUCCESS) << output.message;
    EXPECT_EQ(written(), optimize_spirv(module, options).value()) << flag;
    if (flag == NACRE_LEGALIZE_HLSL) continue;  // which GLSL does not need
    EXPECT_NE(written(), optimize_spirv(module).value()) << flag;
  }
}

TEST_F(Api, CSpecialisesAndSkips) {
  const NacreSpecValue off = {"CUT_OUT", "false"};
  const char* const skip = "inline";
  EXPECT_EQ(optimize({0, "main", nullptr, 0, nullptr, 0}), "done");
  EXPECT_THAT(disassemble(written()), HasSubstr(cut_out_threshold));
  EXPECT_EQ(optimize({0, nullptr, &off, 1, &skip, 1}), "done");
  EXPECT_EQ(count_of(disassemble(written()), cut_out_threshold), 0U);
  EXPECT_EQ(count_of(disassemble(written()), "OpFunctionCall"), 2U);
}

TEST_F(Api, COutputMayReplaceTheInputAndOutlivesAFailure) {
  const NacreOptions strip = {NACRE_STRIP_DEBUG, nullptr, nullptr, 0, nullptr, 0};
  ASSERT_EQ(optimize({}), "done");
  const Module first = written();
  EXPECT_EQ(nacre_optimize(output.words, 3, nullptr, &output), NACRE_ERROR);
  EXPECT_STREQ(output.message, "word 3: the module is truncated inside its header");
  EXPECT_EQ(written(), first);
  EXPECT_EQ(nacre_optimize(output.words, output.word_count, &strip, &output), NACRE_SUCCESS);
  EXPECT_EQ(output.message, nullptr);
  EXPECT_EQ(written(), optimize_spirv(first, {.strip_debug = true}).value());
}

TEST_F(Api, CExplainsBadArguments) {
  const NacreSpecValue no_value = {"0", nullptr};
  const NacreSpecValue unknown = {"7", "1"};
  EXPECT_EQ(optimize({1U << 20U, nullptr, nullptr, 0, nullptr, 0}), "this version of Nacre has no flag 1048576");
  EXPECT_EQ(optimize({0, nullptr, nullptr, 1, nullptr, 0}), "the list of constants is a null pointer");
  EXPECT_EQ(optimize({0, nullptr, &no_value, 1, nullptr, 0}), "a constant's value is a null pointer");
  EXPECT_THAT(optimize({0, nullptr, &unknown, 1, nullptr, 0}), HasSubstr("7"));
  EXPECT_EQ(nacre_optimize(nullptr, 0, nullptr, &output), NACRE_ERROR);
  EXPECT_STREQ(output.message, "the input is empty");
  EXPECT_EQ(nacre_optimize(input.data(), input.size(), nullptr, nullptr), NACRE_ERROR);
  EXPECT_EQ(nacre_specialize(nullptr, nullptr, 0, &output), NACRE_ERROR);
  NacrePrepared* prepared = nullptr;
  EXPECT_EQ(nacre_prepare(input.data(), 3, nullptr, &prepared, &output), NACRE_ERROR);
  EXPECT_EQ(prepared, nullptr);
  nacre_free_prepared(nullptr);
  nacre_free_output(nullptr);
}

TEST_F(Api, SpecialisesAPreparedModule) {
  NacrePrepared* prepared = nullptr;
  ASSERT_EQ(nacre_prepare(input.data(), input.size(), nullptr, &prepared, &output), NACRE_SUCCESS);
  const auto variant = [&](bool cuts_out) {
    const NacreSpecValue value = {"0", cuts_out ? "true" : "false"};
    NacreOutput own = {};
    EXPECT_EQ(nacre_specialize(prepared, &value, 1, &own), NACRE_SUCCESS);
    Module words(own.words, own.words + own.word_count);
    nacre_free_output(&own);
    return words;
  };
  EXPECT_EQ(count_of(disassemble(variant(false)), cut_out_threshold), 0U);
  EXPECT_EQ(count_of(disassemble(variant(true)), cut_out_threshold), 1U);
  nacre_free_prepared(prepared);
}

}  // namespace
}  // namespace nacre::test
