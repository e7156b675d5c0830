#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/verify.hpp"
#include "support/glsl.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

constexpr std::string_view resources = R"(
  [[vk::binding(0)]] Texture2D first;
  [[vk::binding(1)]] Texture2D second;
  [[vk::binding(2)]] SamplerState linear_sampler;
  [[vk::binding(3)]] RWStructuredBuffer<float4> results;
  [[vk::binding(4)]] Texture2D unused;
  struct Material { Texture2D map; SamplerState filtering; float gain; };
)";

Shader compile(std::string_view code) {
  return read_spirv(compile_glsl(std::string(resources) + std::string(code), "frag", {"-D", "-Od", "-g", "-e", "main"}))
      .value();
}

// `direct` does the same with no resource in a local, so it is legal as the front end writes it.
void expect_legal(std::string_view code, std::string_view direct) {
  Shader shader = compile(code);
  const Result<bool> result =
      optimization_pipeline({.legalize_hlsl = true}).run(shader, {.check = true, .observers = {}});
  ASSERT_TRUE(result) << result.error().message();
  const std::string text = disassemble(write_valid(shader));
  EXPECT_THAT(text, ::testing::Not(::testing::ContainsRegex("OpVariable [^ ]+ (Function|Private)")));
  EXPECT_THAT(text, HasSubstr("OpDecorate %unused Binding 4"));
  const Verdict verdict = verify(compile(direct), shader);
  EXPECT_EQ(verdict.outcome, Outcome::Same) << verdict.describe();
}

std::string error_for(std::string_view code) {
  Shader shader = compile(code);
  const Result<bool> result = optimization_pipeline({.legalize_hlsl = true}).run(shader);
  return result ? "" : result.error().message();
}

class LegalizeHlsl : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      compile("float4 main() : SV_Target { return 0; }");
    } catch (const std::runtime_error& error) {
      GTEST_SKIP() << "this glslang does not compile HLSL: " << error.what();
    }
  }
};

TEST_F(LegalizeHlsl, ResolvesStructsParametersAndReturnedResources) {
  expect_legal(R"(
    Texture2D pick(bool other) { if (other) return second; return first; }
    float4 shade(Material m, float2 uv) { return m.map.Sample(m.filtering, uv) * m.gain; }
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      Material m;
      m.map = pick(true);
      m.filtering = linear_sampler;
      m.gain = 2;
      if (uv.x > 0.5) m.gain = 3;
      Material copy = m;
      return shade(copy, uv);
    })",
               "float4 main(float2 uv : TEXCOORD) : SV_Target { return second.Sample(linear_sampler, uv) * (uv.x > 0.5 "
               "? 3.0 : 2.0); }");
}

TEST_F(LegalizeHlsl, ResolvesStaticsAndAssignmentsUnderControlFlow) {
  expect_legal(R"(
    static Texture2D current;
    float4 fetch(float2 uv) { return current.SampleLevel(linear_sampler, uv, 0); }
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      current = first;
      float4 color = fetch(uv);
      if (uv.y > 0.5) { current = second; color += fetch(uv); }
      return color;
    })",
               R"(
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      float4 color = first.SampleLevel(linear_sampler, uv, 0);
      if (uv.y > 0.5) color += second.SampleLevel(linear_sampler, uv, 0);
      return color;
    })");
}

TEST_F(LegalizeHlsl, UnrollsALoopOverALocalArrayOfTextures) {
  expect_legal(R"(
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      Texture2D maps[2]; maps[0] = first; maps[1] = second;
      float4 color = 1;
      [unroll] for (int i = 0; i < 2; ++i) color -= maps[i].SampleLevel(linear_sampler, uv, 0);
      return color;
    })",
               R"(
    float4 main(float2 uv : TEXCOORD) : SV_Target {
      return 1 - first.SampleLevel(linear_sampler, uv, 0) - second.SampleLevel(linear_sampler, uv, 0);
    })");
}

TEST_F(LegalizeHlsl, ResolvesBuffersThatArePassed) {
  expect_legal(R"(
    void put(RWStructuredBuffer<float4> target, float2 uv) { target[1] = uv.xyxy; }
    float4 main(float2 uv : TEXCOORD) : SV_Target { put(results, uv); return 1; })",
               "float4 main(float2 uv : TEXCOORD) : SV_Target { results[1] = uv.xyxy; return 1; }");
}

TEST_F(LegalizeHlsl, SaysWhichAccessItCannotResolve) {
  const std::string chosen = error_for(R"(float4 main(float2 uv : TEXCOORD) : SV_Target {
      Texture2D map = first;
      if (uv.x > 0.5) map = second;
      return map.Sample(linear_sampler, uv);
    })");
  EXPECT_THAT(chosen, HasSubstr("cannot tell which resource this is"));
  EXPECT_THAT(chosen, HasSubstr("shader.frag:10"));
  EXPECT_THAT(error_for(R"(float4 main(float2 uv : TEXCOORD) : SV_Target {
      Texture2D maps[2]; maps[0] = first; maps[1] = second;
      return maps[int(uv.x)].Sample(linear_sampler, uv);
    })"),
              HasSubstr("indexed dynamically"));
}

}  // namespace
}  // namespace nacre::test
