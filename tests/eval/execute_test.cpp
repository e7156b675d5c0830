#include "nacre/execute.hpp"

#include <gmock/gmock.h>

#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"

namespace nacre::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

std::vector<std::uint8_t> bytes_of(const Words& words) {
  const std::string bytes = to_bytes(words);
  return {bytes.begin(), bytes.end()};
}

// A shader has the buffer `uint d[]`, and its own code starts on line 10.
class Execute : public ::testing::Test {
 protected:
  Result<Execution> start(unsigned invocations, const std::string& code, const Words& data) {
    const std::string source = R"(#version 460
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        #extension GL_EXT_buffer_reference : require
        #define id gl_LocalInvocationIndex
        layout(binding = 0) buffer Data { uint d[]; };
        layout(local_size_x = )" +
                               std::to_string(invocations) + ") in;\n#line 10\n" + code;
    dispatch.buffers.insert(dispatch.buffers.begin(), {.bytes = bytes_of(data), .address = 0x10000});
    return execute(read_spirv(compile_glsl(source, "comp", {"-g"})).value(), dispatch);
  }
  Words run(unsigned invocations, const std::string& code, const Words& data) {
    execution = start(invocations, code, data).value();
    const std::vector<std::uint8_t>& bytes = dispatch.buffers[0].bytes;
    return to_words(std::string(bytes.begin(), bytes.end()));
  }
  std::string error_of(unsigned invocations, const std::string& code, const Words& data) {
    const Result<Execution> result = start(invocations, code, data);
    return result ? "no error" : result.error().message();
  }
  std::vector<bool> undefined_words() const {
    std::vector<bool> words;
    for (std::size_t i = 0; i < dispatch.buffers[0].undefined.size(); i += 4)
      words.push_back(dispatch.buffers[0].undefined[i]);
    return words;
  }

  Dispatch dispatch;
  Execution execution;
};

TEST_F(Execute, InvocationsPartAndMeetAgain) {
  EXPECT_THAT(run(4, R"(
      uint steps(uint n) { for (uint i = 0;; ++i) { if (n == 1) return i; n = n % 2 == 0 ? n / 2 : 3 * n + 1; } }
      void main() {
        uint r = steps(d[id]);
        switch (id) { case 0: r += 1000; case 1: r += 2000; break; case 2: d[2] = r; return; default: r += 5000; }
        d[id] = r;
      })",
                  {1, 6, 27, 7}),
              ElementsAre(3000, 2008, 111, 5016));
}

TEST_F(Execute, SubgroupOperationsSeeOnlyActiveInvocations) {
  dispatch.subgroup_size = 4;
  EXPECT_THAT(
      run(8, "void main() { if (id % 4 != 1) d[id] = subgroupExclusiveAdd(id) * 100 + subgroupBallot(true).x; }",
          Words(8)),
      ElementsAre(13, 0, 13, 213, 13, 0, 413, 1013));
}

TEST_F(Execute, ABarrierPublishesSharedMemory) {
  dispatch.groups = {2, 1, 1};
  EXPECT_THAT(run(3, R"(
      shared uint s[3];
      void main() { uint at = gl_GlobalInvocationID.x; s[id] = d[at]; barrier(); d[at] = s[2 - id]; })",
                  {1, 2, 3, 4, 5, 6}),
              ElementsAre(3, 2, 1, 6, 5, 4));
  EXPECT_THAT(undefined_words(), ::testing::Each(false));
}

TEST_F(Execute, RacesAreUndefined) {
  run(2, "shared uint s[2]; void main() { s[id] = 1; d[id] = s[0]; d[2] = id; d[3] = 7; atomicAdd(d[4], id); }",
      Words(5));
  EXPECT_THAT(undefined_words(), ElementsAre(false, true, true, false, false));
}

TEST_F(Execute, WritersThatAgreeRaceOnlyWithOtherReaders) {
  run(3, "void main() { if (id != 1) d[3] = 9; d[id] = d[3]; }", Words(4));
  EXPECT_THAT(undefined_words(), ElementsAre(false, true, false, false));
}

TEST_F(Execute, UndefinedValuesAreFollowed) {
  run(2, R"(void main() {
      if (id == 1) return;
      uvec2 v; v.x = 1;
      d[0] = v.x; d[1] = v.y + 1; d[2] = v.y & d[6]; d[3] = 1u << (32 + d[6]); d[4] = subgroupShuffle(v.x, 1);
      if (v.y == 0) d[5] = 1;
    })",
      Words(7));
  EXPECT_THAT(undefined_words(), ElementsAre(false, true, false, true, true, false, false));
  EXPECT_THAT(execution.undefined_behavior,
              AllOf(HasSubstr("a branch depends on an undefined value"), HasSubstr(":14: ")));
}

TEST_F(Execute, AtomicsSpanWorkgroups) {
  dispatch.groups = {2, 3, 2};
  EXPECT_THAT(
      run(4, "void main() { atomicAdd(d[0], 1); atomicMax(d[1], gl_WorkGroupID.y); atomicCompSwap(d[2], 5, 9); }",
          {0, 0, 5}),
      ElementsAre(48, 2, 9));
}

TEST_F(Execute, FollowsExplicitLayouts) {
  dispatch.buffers = {
      {.binding = 1,
       .bytes = bytes_of({1, 0, 0, 0, 2, 0, 0, 0, 0x3f800000, 0x40000000, 0, 0, 0x40400000, 0x40800000, 0, 0})}};
  dispatch.push_constants = bytes_of({0, 0, 1});
  EXPECT_THAT(run(1, R"(
      layout(binding = 1, std140, row_major) uniform U { uint a[2]; mat2 m; };
      layout(push_constant) uniform P { layout(offset = 8) uint one; };
      void main() { mat2 whole = m; d[0] = a[one]; d[1] = uint(m[one].x); d[2] = uint(whole[0].y); d[3] = d.length(); })",
                  Words(4)),
              ElementsAre(2, 2, 3, 4));
}

TEST_F(Execute, PhysicalPointersReachBoundAndUnboundBuffers) {
  dispatch.buffers = {{.set = BoundBuffer::unbound, .bytes = bytes_of({0x10004, 0, 42, 0}), .address = 0x20000}};
  dispatch.push_constants = bytes_of({0x20000, 0});
  EXPECT_THAT(run(1, R"(
      layout(buffer_reference, buffer_reference_align = 4) buffer Cell { uint v; };
      layout(buffer_reference) buffer Node { Cell cell; uint v; };
      layout(push_constant) uniform P { Node node; };
      void main() { node.cell.v = node.v; d[0] = d[1] + 1; })",
                  Words(2)),
              ElementsAre(43, 42));
}

TEST_F(Execute, SpecializationSizesArraysAndWorkgroups) {
  dispatch.constants = {{.id = 3, .bits = 3}, {.id = 4, .bits = 2}};
  EXPECT_THAT(run(1, R"(
      layout(local_size_x_id = 4) in;
      layout(constant_id = 3) const int n = 1;
      void main() { uint a[n * 2]; a[5] = id + 7; d[id] = a[5] * a.length(); })",
                  Words(3)),
              ElementsAre(42, 48, 0));
}

TEST_F(Execute, AnAccessPastABufferIsReported) {
  EXPECT_THAT(
      error_of(4, "void main() {\n d[id] = 1; }", Words(3)),
      AllOf(HasSubstr("byte 12 of buffer 0:0 is out of range"), HasSubstr("invocation 3"), HasSubstr(":11: store ")));
}

TEST_F(Execute, AnIndexPastAnArrayIsReported) {
  EXPECT_THAT(error_of(2, "void main() { uint a[2][2]; a[0][d[id]] = 1; }", {1, 2}),
              AllOf(HasSubstr("index is out of range"), HasSubstr("invocation 1"), HasSubstr(":10: store ")));
}

TEST_F(Execute, AMissingBufferIsReported) {
  EXPECT_THAT(
      error_of(1, "layout(set = 1, binding = 2) buffer B { uint x; } b[2]; void main() { d[0] = b[1].x; }", {0}),
      AllOf(HasSubstr("buffer 1:2[1] was not given"), HasSubstr(" = load ")));
}

TEST_F(Execute, AnEndlessLoopIsReported) {
  dispatch.step_limit = 1000;
  EXPECT_THAT(error_of(1, "void main() {\n\n while (d[0] == 0) {} }", {0}),
              AllOf(HasSubstr("not ended after 1000 steps"), HasSubstr(":12: ")));
}

// Otherwise the step limit would not bound the time.
TEST_F(Execute, PassingManyValuesTakesManySteps) {
  std::string parameters = "%v0: u32 = 0u";
  std::string rotated;
  for (int i = 1; i < 800; ++i) {
    parameters += ", %v" + std::to_string(i) + ": u32 = 1u";
    rotated += "%v" + std::to_string(i) + ", ";
  }
  const std::string text =
      "nacre 1\ncapability Shader\nmemory_model Logical, GLSL450\n"
      "entry_point GLCompute, @main, \"main\"\nexecution_mode @main, LocalSize 1 1 1\n"
      "fn @main() {\nloop (" +
      parameters +
      ") {\n%done: bool = iequal %v1, 0u\n"
      "if %done { break }\nrepeat " +
      rotated + "%v0\n}\nreturn\n}";
  EXPECT_GT(execute(parse_text(text).value(), dispatch).value().steps, 799U * 100);
}

TEST_F(Execute, WhatNeedsAGpuIsRefusedByName) {
  EXPECT_THAT(
      error_of(1, "layout(binding = 1) uniform usampler2D t; void main() { d[0] = texelFetch(t, ivec2(0), 0).x; }",
               {0}),
      AllOf(HasSubstr("image_fetch cannot be executed"), HasSubstr(":10: ")));
}

TEST_F(Execute, BadSettingsAreErrors) {
  const Shader shader = read_spirv(compile_glsl("#version 460\nvoid main() {}", "comp")).value();
  const auto message = [&](Dispatch bad) { return execute(shader, bad).error().message(); };
  EXPECT_THAT(message({.entry_point = "other"}), HasSubstr("named 'other', only main"));
  EXPECT_THAT(message({.subgroup_size = 3}), HasSubstr("power of two"));
  EXPECT_THAT(message({.buffers = {{}, {}}}), HasSubstr("two buffers are bound at 0:0"));
  EXPECT_THAT(message({.buffers = {{.bytes = {0, 0}, .address = 8}, {.binding = 1, .bytes = {0}, .address = 9}}}),
              HasSubstr("overlaps"));
  EXPECT_THAT(message({.buffers = {{.bytes = {0}, .address = 8}, {.binding = 1, .bytes = {0}, .address = 8}}}),
              HasSubstr("overlaps"));
}

}  // namespace
}  // namespace nacre::test
