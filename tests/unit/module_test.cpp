// What a module keeps on its way through the reader, the optimiser and the writer.
#include <algorithm>
#include <set>
#include <sstream>

#include "nacre/debug_info.hpp"
#include "nacre/optimize.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"
#include "unit/assembly.hpp"

namespace nacre::test {
namespace {

Module round_trip(const Module& words) { return write_spirv(read_spirv(words).value()).value(); }

Module optimized(const Module& words) {
  Shader shader = read_spirv(words).value();
  optimization_pipeline().run(shader).value();
  return write_spirv(shader).value();
}

TEST(Module, EitherByteOrderGivesTheSameOutput) {
  for (const CorpusModule& module : own_shaders({"-g"})) {
    std::string bytes = to_bytes(module.words);
    for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
    EXPECT_EQ(round_trip(to_words(bytes)), round_trip(module.words)) << module.path;
  }
}

TEST(Module, EachVersionIsKept) {
  for (std::uint32_t minor = 0; minor <= 6; ++minor) {
    const std::string version = "1." + std::to_string(minor);
    for (const CorpusModule& module : own_shaders({"--target-env", "spirv" + version})) {
      const Module output = optimized(module.words);
      EXPECT_EQ(output[1], 0x10000 | minor << 8U);
      EXPECT_EQ(spirv_val(output, "--target-env spv" + version), "") << module.path << " as " << version;
    }
  }
}

TEST(Module, IdsComeOutDense) {
  for (CorpusModule& module : own_shaders()) {
    module.words[3] = 4000000;
    for (const Module& output : {round_trip(module.words), optimized(module.words)})
      EXPECT_EQ(count_of(disassemble(output), " = Op") + 1, output[3]) << module.path;
  }
}

TEST(Module, OutputDependsOnTheInputAlone) {
  const std::vector<CorpusModule> modules = own_shaders({"-gVS"});
  std::vector<Module> first;
  for (const CorpusModule& module : modules) first.push_back(optimized(module.words));
  for (std::size_t i = modules.size(); i-- > 0;) EXPECT_EQ(optimized(modules[i].words), first[i]) << modules[i].path;
}

TEST(Module, WritingIsNoEditAndCanBeRepeated) {
  for (const CorpusModule& module : own_shaders()) {
    const Shader shader = read_spirv(module.words).value();
    const std::uint32_t edits = shader.edit_count();
    const Module first = write_valid(shader);
    EXPECT_EQ(write_spirv(shader).value(), first);
    EXPECT_EQ(write_spirv(Shader(shader)).value(), first);
    EXPECT_EQ(shader.edit_count(), edits);
  }
}

TEST(Module, NamesDecorationsAndLinesSurvive) {
  const Module input = Assembly{.body = R"(
      OpLine %file 10 2  %x = OpIAdd %uint %a %b  %y = OpNot %uint %x
      OpNoLine  %z = OpNot %uint %y
      OpLine %file 12 0  OpReturnValue %z)",
                                .debug = R"(
      %file = OpString "dir/größe.comp"  OpSource GLSL 450 %file "first " OpSourceContinued "second"
      OpName %x "x"  OpName %y "y"  OpName %z "z"  OpName %uint "Word"  OpName %one "one"
      OpName %Pair "Pair"  OpMemberName %Pair 1 "high")",
                                .decorations = R"(
      OpDecorate %group RelaxedPrecision  %group = OpDecorationGroup  OpGroupDecorate %group %x %z
      OpMemberDecorate %Pair 1 Offset 4)",
                                .globals = "%Pair = OpTypeStruct %uint %uint"}
                           .words();
  const Module output = round_trip(input);
  EXPECT_EQ(spirv_val(output), "");
  for (const char* line : {"OpSourceContinued \"second\"", "%Word = OpTypeInt 32 0", "%one = OpConstant %Word 1",
                           "OpMemberName %Pair 1 \"high\"", "OpMemberDecorate %Pair 1 Offset 4",
                           "OpDecorate %x RelaxedPrecision", "OpDecorate %z RelaxedPrecision"})
    EXPECT_THAT(disassemble(output), HasSubstr(line));

  const Shader shader = read_spirv(output).value();
  EXPECT_EQ(source_line(named(shader, "x")).file, "dir/größe.comp");
  EXPECT_EQ(source_line(named(shader, "y")).line, 10U);
  EXPECT_EQ(source_line(named(shader, "y")).column, 2U);
  EXPECT_EQ(source_line(named(shader, "z")).line, 0U);
  EXPECT_EQ(source_line(first_of(shader, Op::ReturnValue)).line, 12U);
}

TEST(Module, AForwardPointerMakesACyclicType) {
  const Module input =
      Assembly{
          .features = R"(OpCapability PhysicalStorageBufferAddresses OpExtension "SPV_KHR_physical_storage_buffer")",
          .addressing = "PhysicalStorageBuffer64",
          .debug = R"(OpName %Even "Even"  OpName %Odd "Odd")",
          .decorations = "OpMemberDecorate %Even 0 Offset 0  OpMemberDecorate %Odd 0 Offset 0",
          .globals = R"(
      OpTypeForwardPointer %to_even PhysicalStorageBuffer  OpTypeForwardPointer %to_odd PhysicalStorageBuffer
      %Even = OpTypeStruct %to_odd  %Odd = OpTypeStruct %to_even
      %to_even = OpTypePointer PhysicalStorageBuffer %Even  %to_odd = OpTypePointer PhysicalStorageBuffer %Odd)"}
          .words();
  ASSERT_EQ(spirv_val(input), "");
  const Shader through_text = parse_text(print_text(read_spirv(input).value())).value();
  const Shader shader = read_spirv(write_valid(through_text)).value();
  const Type even(named(shader, "Even"));
  EXPECT_EQ(even.element(0).pointee(), named(shader, "Odd"));
  EXPECT_EQ(even.element(0).pointee().element(0).pointee(), even);
}

TEST(Module, AnUnknownExtensionAndNonSemanticSetDoNotStopOptimisation) {
  const std::string source = R"(
      OpCapability Shader
      OpExtension "SPV_ACME_from_the_future"  OpExtension "SPV_KHR_non_semantic_info"
      %acme = OpExtInstImport "NonSemantic.Acme"
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %out  OpExecutionMode %main OriginUpperLeft
      OpDecorate %out Location 0
      %void = OpTypeVoid  %uint = OpTypeInt 32 0  %three = OpConstant %uint 3  %main_type = OpTypeFunction %void
      %out_type = OpTypePointer Output %uint  %out = OpVariable %out_type Output  %cell_type = OpTypePointer Function %uint
      %note = OpExtInst %void %acme 77 %three
      %main = OpFunction %void None %main_type  %entry = OpLabel
      %cell = OpVariable %cell_type Function  OpStore %cell %three
      %remark = OpExtInst %void %acme 78 %note
      %x = OpLoad %uint %cell  %y = OpIMul %uint %x %x  OpStore %out %y
      OpReturn  OpFunctionEnd)";
  const Module output = optimized(assemble(source));
  EXPECT_EQ(spirv_val(output), "");
  const std::string assembly = disassemble(output);
  for (const char* part : {"SPV_ACME_from_the_future", "NonSemantic.Acme", " 77 %uint_3", " 78 %", " %uint_9\n"})
    EXPECT_THAT(assembly, HasSubstr(part));
  EXPECT_EQ(count_of(assembly, "OpLoad") + count_of(assembly, "OpIMul"), 0U) << assembly;
}

TEST(Module, AFaultyHeaderIsRefusedAtItsWord) {
  const auto outcome = [](std::size_t index, std::uint32_t word) {
    Module words = Assembly().words();
    words[index] = word;
    const Result<Shader> shader = read_spirv(words);
    return shader ? "read" : shader.error().describe("m");
  };
  EXPECT_EQ(outcome(0, 1), "m: word 0: error: this is not a SPIR-V module: the magic number is wrong");
  EXPECT_EQ(outcome(1, 0x10700), "m: word 1: error: SPIR-V 1.7 is not one of 1.0 to 1.6");
  EXPECT_THAT(outcome(3, 0xffffffff), HasSubstr("word 3: error: the id bound of 4294967295 is above the limit"));
  EXPECT_THAT(outcome(3, 2), HasSubstr("is not below the module's bound of 2"));
  EXPECT_THAT(outcome(5, 17), HasSubstr("word 5: error: the module is damaged: an instruction has a length of zero"));
}

}  // namespace
}  // namespace nacre::test
