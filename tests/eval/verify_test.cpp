#include "nacre/verify.hpp"

#include <gmock/gmock.h>

#include "nacre/spirv.hpp"
#include "support/glsl.hpp"

namespace nacre::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Shaders of one stage that share their declarations, and differ in the body of main.
struct Variants {
  std::string stage;
  std::string declarations;

  Shader with(const std::string& body) const {
    return read_spirv(compile_glsl("#version 460\n" + declarations + "\nvoid main() {" + body + "}", stage)).value();
  }
};

std::string compare(const Shader& first, const Shader& second, const VerifyOptions& options = {}) {
  return verify(first, second, options).describe();
}

const Variants compute = {"comp", "layout(binding = 0) buffer B { uint u[8]; float f[8]; };"};
const Variants fragment = {"frag", R"(
    layout(binding = 0) uniform sampler2D a;
    layout(binding = 1) uniform sampler2D b;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;)"};

TEST(Verify, NamesTheValueAndASeedThatShowsItAgain) {
  const Shader first = compute.with("u[1] = u[0] > 7 ? 5 : 6;");
  const Shader second = compute.with("u[1] = u[0] > 7 ? 4 : 6;");
  const Verdict verdict = verify(first, second);
  EXPECT_EQ(verdict.outcome, Outcome::Different);
  EXPECT_EQ(verdict.message, "the value at byte 4 of buffer 0:0 is 5 in the first and 4 in the second");
  EXPECT_EQ(verify(first, second, {.first_seed = verdict.seed, .seeds = 1}).message, verdict.message);
}

TEST(Verify, SeesALostStoreAndAnAddedOne) {
  const Shader one = compute.with("u[0] = 99;");
  const Shader two = compute.with("u[0] = 99; u[5] = 99;");
  EXPECT_THAT(compare(one, two), StartsWith("different: the value at byte 20 "));
  EXPECT_THAT(compare(two, one), StartsWith("different: the value at byte 20 "));
  EXPECT_THAT(compare(one, compute.with("u[0] = 99; u[5] = u[5];")), StartsWith("same"));
}

TEST(Verify, OnlyTheSecondMayRefine) {
  const Shader loose = compute.with("uint x; u[0] = 1; u[1] = x;");
  const Shader firm = compute.with("u[0] = 1; u[1] = 0;");
  EXPECT_THAT(compare(loose, firm), StartsWith("same"));
  EXPECT_THAT(compare(firm, loose), HasSubstr("is 0 in the first and undefined in the second"));
}

TEST(Verify, TheBitsOfAComputedNanProveNothing) {
  const std::string start = "float x = uintBitsToFloat(u[0] > 2 ? 0xffc00001u : 0x3f800000u);";
  EXPECT_THAT(compare(compute.with(start + "u[1] = floatBitsToUint(x - 0.0);"),
                      compute.with(start + "u[1] = floatBitsToUint(x);")),
              StartsWith("same"));
}

TEST(Verify, NeverSaysSameOfNothing) {
  for (const char* body : {"", "uint x; u[0] = x;", "barrier();"}) {
    const Shader shader = compute.with(body);
    EXPECT_THAT(compare(shader, shader), StartsWith("could not judge: no run had")) << body;
  }
}

TEST(Verify, ABranchOnAnUndefinedValueProvesNoDifference) {
  EXPECT_THAT(compare(compute.with("bool b; if (b) u[0] = 77; else u[0] = 88;"), compute.with("u[0] = 77;")),
              AllOf(StartsWith("could not judge"), HasSubstr("a branch depends on an undefined value")));
}

TEST(Verify, ALoopThatNoLongerEndsIsADifference) {
  const Shader ends = compute.with("u[0] = 1;");
  const Shader endless = compute.with("u[0] = 1; while (u[0] == 1) {}");
  EXPECT_THAT(compare(ends, endless), AllOf(StartsWith("different"), HasSubstr("has not ended")));
  EXPECT_THAT(compare(endless, ends, {.step_limit = 1000}),
              AllOf(StartsWith("could not judge"), HasSubstr("has not ended")));
}

TEST(Verify, FloatsAreExactUnlessGivenATolerance) {
  const Shader first = compute.with("f[0] = sin(f[1]) / 3.0;");
  const Shader second = compute.with("f[0] = sin(f[1]) * 0.333333;");
  EXPECT_THAT(compare(first, second), StartsWith("different"));
  EXPECT_THAT(compare(first, second, {.tolerance = 1e-5}), StartsWith("same"));
  EXPECT_THAT(compare(first, second, {.tolerance = 1e-8}), StartsWith("different"));
  EXPECT_THAT(compare(compute.with("for (int i = 0; i < 8; ++i) f[i] = f[i] + 0.0;"), compute.with("")),
              HasSubstr("is 0 in the first and -0 in the second"));
}

TEST(Verify, ReportsTheShareOfCodeThatRan) {
  const Shader shader = compute.with("u[0] = 1; if (u[0] == 2) u[1] = u[2] * u[3] + u[4];");
  const double share = verify(shader, shader).share_run;
  EXPECT_GT(share, 0.3);
  EXPECT_LT(share, 0.6);
}

TEST(Verify, VariesSpecialization) {
  const Variants variants = {"comp", compute.declarations + "layout(constant_id = 0) const uint n = 4;"};
  const Shader open = variants.with("u[0] = n;");
  const Shader frozen = variants.with("u[0] = 4;");
  EXPECT_THAT(compare(open, frozen), StartsWith("different"));
  EXPECT_THAT(compare(open, frozen, {.vary_specialization = false}), StartsWith("same"));
}

TEST(Verify, TheOrderOfDivergentArmsIsNoDifference) {
  const Variants variants = {"comp", compute.declarations + "layout(local_size_x = 2) in;"};
  const std::string left = " u[1] = atomicAdd(u[0], 1);";
  const std::string right = " u[2] = atomicAdd(u[0], 2);";
  EXPECT_NE(verify(variants.with("if (gl_LocalInvocationIndex == 0)" + left + " else" + right),
                   variants.with("if (gl_LocalInvocationIndex != 0)" + right + " else" + left))
                .outcome,
            Outcome::Different);
}

TEST(Verify, SamplingDependsOnValuesAndBindings) {
  const Shader first = fragment.with("vec4 dead = texture(b, uv); color = texture(a, uv) + texture(a, uv);");
  EXPECT_THAT(compare(first, fragment.with("vec4 t = texture(a, vec2(uv.x, uv.y)); color = t + t;")),
              StartsWith("same"));
  EXPECT_THAT(compare(first, fragment.with("color = texture(b, uv) * 2.0;")),
              StartsWith("different: output location 0"));
  EXPECT_THAT(compare(first, fragment.with("color = texture(a, uv.yx) * 2.0;")), StartsWith("different"));
}

TEST(Verify, DerivativesNeedTheirQuad) {
  for (const std::string value : {"texture(a, uv)", "dFdx(uv.xyxy)"})
    EXPECT_THAT(compare(fragment.with("vec4 t = " + value + "; if (uv.x > 0.5) color = t;"),
                        fragment.with("if (uv.x > 0.5) color = " + value + ";")),
                HasSubstr("undefined in the second"));
}

TEST(Verify, ADemotedInvocationStillHelps) {
  const Shader demotes = fragment.with("if (uv.x < 0.5) discard; color = dFdx(uv.xyxy);");
  const Shader keeps = fragment.with("color = dFdx(uv.xyxy);");
  EXPECT_THAT(compare(demotes, keeps), HasSubstr("whether the fragment is discarded"));
  const Variants helpers = {"frag",
                            "#extension GL_EXT_demote_to_helper_invocation : require\n"
                            "#extension GL_EXT_terminate_invocation : require\n" +
                                fragment.declarations};
  EXPECT_THAT(compare(helpers.with("if (uv.x < 0.5) demote; color = dFdx(uv.xyxy);"),
                      helpers.with("if (uv.x < 0.5) terminateInvocation; color = dFdx(uv.xyxy);")),
              HasSubstr("undefined in the second"));
}

TEST(Verify, EmittingReadsTheOutputs) {
  const Variants geometry = {
      "geom", "layout(points) in; layout(points, max_vertices = 2) out; layout(location = 0) out float v;"};
  EXPECT_THAT(compare(geometry.with("v = 1; EmitVertex(); v = 1; EmitVertex();"),
                      geometry.with("v = 1; EmitVertex(); EmitVertex();")),
              HasSubstr("output location 0 component 0 at emit_vertex, effect 2 "));
}

TEST(Verify, ATraceReadsAndWritesItsPayload) {
  const Variants rays = {"rgen", R"(#extension GL_EXT_ray_tracing : require
      #define TRACE traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0);
      layout(binding = 1) uniform accelerationStructureEXT scene;
      layout(location = 0) rayPayloadEXT uint payload;)" +
                                     compute.declarations};
  const Shader first = rays.with("payload = 77; TRACE u[0] = payload;");
  EXPECT_THAT(compare(first, rays.with("payload = 78; TRACE u[0] = payload;")),
              HasSubstr("is 77 in the first and 78 in"));
  EXPECT_THAT(compare(first, rays.with("payload = 77; TRACE u[0] = 77;")), HasSubstr("byte 0 of buffer 0:0"));
}

TEST(Verify, SeesALostBarrierAndImageWrite) {
  const Variants images = {"comp", "layout(binding = 0, r32ui) uniform uimage1D image;"};
  const std::string write = "imageStore(image, 0, imageLoad(image, 1));";
  const Shader first = images.with(write + "barrier();" + write);
  EXPECT_THAT(compare(first, images.with(write + write)),
              HasSubstr("is control_barrier in the first and image_write in"));
  EXPECT_THAT(compare(first, images.with(write + "barrier();")),
              HasSubstr("is image_write in the first and missing in"));
  EXPECT_THAT(
      compare(
          first,
          images.with("uvec4 t = imageLoad(image, 1); imageStore(image, 0, t); barrier(); imageStore(image, 0, t);")),
      StartsWith("different"));
}

TEST(Verify, AMissingEntryPointIsADifference) {
  EXPECT_THAT(compare(compute.with(""), fragment.with("")),
              HasSubstr("the second has no GLCompute entry point 'main'"));
}

void add_instead_of_multiplying(Shader& shader) {
  walk(shader, [](Inst inst) {
    if (inst.is(Op::IMul)) inst.rewrite(Op::IAdd, {inst.arg(0), inst.arg(1)});
  });
}

TEST(VerifyingObserver, NamesTheFirstGuiltyPass) {
  Shader shader = compute.with("uint x = u[1]; u[0] = x * u[2];");
  const Pass wrong = {"wrong", without_options<add_instead_of_multiplying>, ""};
  VerifyingObserver observer(shader);
  const Result<bool> result = Pipeline()
                                  .add("simplify")
                                  .add(wrong)
                                  .add("remove-dead-code")
                                  .run(shader, {.check = false, .observers = {&observer}});
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().message(),
              AllOf(StartsWith("pass 'wrong' changed"), HasSubstr("byte 0 of buffer 0:0"), HasSubstr("(seed ")));
  EXPECT_EQ(observer.guilty_pass(), "wrong");
}

}  // namespace
}  // namespace nacre::test
