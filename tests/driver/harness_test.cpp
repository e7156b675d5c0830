// The harness itself: that it gives a shader what it promises, and that its comparison can fail.
#include <algorithm>
#include <iostream>

#include "support/glsl.hpp"
#include "vulkan/compare.hpp"
#include "vulkan/fixture.hpp"

namespace nacre::test {
namespace {

class Harness : public ::testing::Test {
 protected:
  void SetUp() override { NACRE_SKIP_WITHOUT_DRIVER(); }
};

Module glsl(const std::string& stage, const std::string& source) {
  return compile_glsl("#version 460\n" + source, stage);
}

// Compares a shader in which X is `first` with itself, and with one in which X is `second`.
void expect_seen(const std::string& stage, const std::string& source, const std::string& first,
                 const std::string& second) {
  const Module original = glsl(stage, "#define X " + first + "\n" + source);
  const DriverComparison alone = compare_on_driver(original, original, {.runs = 2, .tolerance = 0});
  EXPECT_EQ(alone.verdict, DriverComparison::Same) << alone.reason;
  const DriverComparison other = compare_on_driver(original, glsl(stage, "#define X " + second + "\n" + source));
  EXPECT_EQ(other.verdict, DriverComparison::Different) << second << ": " << other.reason;
  EXPECT_NE(other.reason.find(" became "), std::string::npos) << other.reason;
}

TEST_F(Harness, RunsComputeOnGivenData) {
  std::cout << "the driver is " << driver_info().name << '\n';
  const Module module = glsl("comp", R"(
    layout(set = 2, binding = 5) buffer Out { uint result[]; };
    layout(set = 0, binding = 5) uniform In { uint base; };
    layout(push_constant) uniform Push { uint step; };
    layout(constant_id = 7) const uint scale = 1u;
    void main() { result[gl_WorkGroupID.x] += (base + step * gl_WorkGroupID.x) * scale; })");
  const DriverOutputs outputs = run_on_driver(module, {.buffers = {{{2, 5}, {1, 2}}, {{0, 5}, {100}}},
                                                       .push_constants = {10},
                                                       .spec_values = {{7, 3}},
                                                       .groups = {3, 1, 1}});  // the third is out of range
  EXPECT_EQ(outputs.buffers.at({2, 5}), (Words{301, 332}));
}

TEST_F(Harness, CoversTheFrameWithBothFacings) {
  const Words pixels = run_on_driver(glsl("frag", R"(
    layout(location = 1) out uint facing;
    void main() { facing = gl_FrontFacing ? 1u : 2u; })"))
                           .colors.at(1);
  const auto front = std::ranges::count(pixels, 1U);
  const auto back = std::ranges::count(pixels, 2U);
  EXPECT_EQ(front + back, frame_size * frame_size);
  EXPECT_GT(std::min(front, back), 100);
}

TEST_F(Harness, CapturesVertexOutputs) {
  const Words vertices = run_on_driver(glsl("vert", R"(
    layout(location = 3) out ivec2 pair;
    void main() { pair = ivec2(gl_VertexIndex, 7); })"))
                             .vertices;
  EXPECT_EQ(vertices.at(5 * 4), 5U);
  EXPECT_EQ(vertices.at(5 * 4 + 1), 7U);
}

TEST_F(Harness, SeesEachPartOfACubeArraySample) {
  const std::string source = R"(
    layout(binding = 0) uniform samplerCubeArray sky;
    layout(location = 0) in vec3 d;
    layout(location = 0) out vec4 color;
    void main() { color = X; })";
  const std::string sample = "textureLod(sky, vec4(d, 1.0), 1.0)";
  expect_seen("frag", source, sample, "textureLod(sky, vec4(d.yxz, 1.0), 1.0)");
  expect_seen("frag", source, sample, "textureLod(sky, vec4(d, 2.0), 1.0)");
  expect_seen("frag", source, "texture(sky, vec4(d, 1.0))", "textureLod(sky, vec4(d, 1.0), 0.0)");
}

TEST_F(Harness, SeesADepthReferenceThatGoesThroughACall) {
  expect_seen("frag", R"(
    layout(binding = 0) uniform textureCube depths;
    layout(binding = 1) uniform samplerShadow comparer;
    layout(location = 0) in vec3 d;
    layout(location = 0) out float lit;
    float look(textureCube map) { return texture(samplerCubeShadow(map, comparer), vec4(d, X)); }
    void main() { lit = look(depths); })",
              "0.4", "0.5");
}

TEST_F(Harness, SeesADiscardAndAnInputAttachment) {
  expect_seen("frag", R"(
    layout(input_attachment_index = 1, binding = 0) uniform subpassInput earlier;
    void main() { if (subpassLoad(earlier).X > 0.5) discard; })",
              "x", "y");
}

TEST_F(Harness, SeesAVertexShadersPosition) {
  expect_seen("vert", R"(
    layout(binding = 0) uniform Camera { layout(row_major) mat4 view; };
    layout(location = 2) in mat2x4 corners;
    void main() { gl_Position = view * corners[X]; })",
              "0", "1");
}

TEST_F(Harness, SeesWhatBothTessellationStagesWrite) {
  expect_seen("tesc", R"(
    layout(vertices = 3) out;
    layout(location = 0) in float height[];
    layout(location = 1) patch out float peak;
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      gl_TessLevelOuter[gl_InvocationID] = 1.0;
      peak = height[X];
    })",
              "1", "2");
  expect_seen("tese", R"(
    layout(quads) in;
    layout(location = 0) in vec4 corner[];
    layout(location = 1) patch in float lift;
    void main() { gl_Position = mix(corner[0], corner[3], gl_TessCoord.X) + lift; })",
              "x", "y");
}

TEST_F(Harness, SeesStoresThroughPointersAndToImages) {
  const std::string source = R"(
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node { float value; };
    layout(push_constant) uniform Push { Node node; };
    layout(binding = 0, rgba8) uniform image2D picture;
    void main() { X; })";
  expect_seen("comp", source, "node.value *= 2.0", "node.value *= 3.0");
  expect_seen("comp", source, "imageStore(picture, ivec2(1), vec4(0.5))", "imageStore(picture, ivec2(1), vec4(0.6))");
}

TEST_F(Harness, VariesSpecialisationConstants) {
  expect_seen("comp", R"(
    layout(constant_id = 0) const int open = 9;
    layout(binding = 0) buffer Out { int result; };
    void main() { result = 100 + X; })",
              "open", "9");
}

TEST_F(Harness, ToleranceIsForFloatsOnly) {
  const auto storing = [](const std::string& type, const std::string& value) {
    return glsl("comp", "layout(binding = 0) buffer Out { " + type + " x; }; void main() { x = " + value + "; }");
  };
  const Module low = storing("float", "100.0");
  const Module high = storing("float", "100.001");
  const DriverComparison close = compare_on_driver(low, high);
  EXPECT_EQ(close.verdict, DriverComparison::Same);
  EXPECT_FALSE(close.is_exact);
  EXPECT_EQ(compare_on_driver(low, high, {.tolerance = 0}).verdict, DriverComparison::Different);
  EXPECT_EQ(compare_on_driver(storing("int", "0x42c80000"), storing("int", "0x42c80001")).verdict,
            DriverComparison::Different);
}

TEST_F(Harness, LeavesOutOnlyWhatIsUndefined) {
  const auto storing = [](const std::string& body) {
    return glsl("comp", "layout(binding = 0) buffer Out { vec2 x; }; void main() { vec2 v; " + body + " x = v; }");
  };
  const Module partly = storing("v.x = 7.0;");
  EXPECT_EQ(compare_on_driver(partly, storing("v = vec2(7.0);"), {.runs = 1}).verdict, DriverComparison::Same);
  EXPECT_EQ(compare_on_driver(partly, storing("v = vec2(8.0);"), {.runs = 1}).verdict, DriverComparison::Different);
  EXPECT_EQ(compare_on_driver(storing("v = vec2(7.0);"), partly, {.runs = 1}).verdict, DriverComparison::Different);
}

TEST_F(Harness, DoesNotSaySameWhenNothingWasWritten) {
  const Module idle = glsl("comp", "layout(binding = 0) buffer Out { int x; }; void main() { if (x < 0) x = 1; }");
  EXPECT_EQ(compare_on_driver(idle, idle).verdict, DriverComparison::Vacuous);
}

TEST_F(Harness, OutlivesACrashAndAHang) {
  if (!driver_info().is_lavapipe) GTEST_SKIP() << "a wild pointer or an endless loop could upset a real device";
  const Module module = glsl("comp", R"(
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node { uint value; };
    layout(binding = 0) buffer Data { Node node; uint mode, x; };
    void main() {
      if (mode == 1u) node.value = 1u;
      if (mode == 2u) x = atomicAdd(x, 1u) * 3u;
    })");
  const auto failure = [&](std::uint32_t mode, std::uint32_t groups) -> std::string {
    try {
      run_on_driver(module, {.buffers = {{{0, 0}, {16, 0, mode, 0}}}, .groups = {groups, groups, 1}, .cpu_seconds = 1});
    } catch (const CannotRun& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(failure(1, 1), "the driver crashed");
  EXPECT_EQ(failure(2, 40000), out_of_time);
  EXPECT_EQ(failure(2, 1), "");
}

}  // namespace
}  // namespace nacre::test
