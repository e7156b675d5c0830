// What the type rules let through, and what they refuse. Each kind was found by fuzzing.
#include <regex>

#include "nacre/debug_info.hpp"
#include "nacre/optimize.hpp"
#include "nacre/text.hpp"
#include "unit/assembly.hpp"

namespace nacre::test {
namespace {

std::string outcome_of(const std::string& line) {
  try {
    shader_with(R"(
@picture: ptr<UniformConstant, sampled_image<image<f32, 2D, 0, 0, 0, 1, Unknown>>> = variable UniformConstant
fn @f(%x: f32, %v2: vec2<f32>, %v3: vec3<f32>, %i2: vec2<i32>, %m2: mat2x2<f32>, %p: ptr<Function, f32>) {
  %s: sampled_image<image<f32, 2D, 0, 0, 0, 1, Unknown>> = load @picture
  %t: image<f32, 2D, 0, 0, 0, 1, Unknown> = image %s
  %result: )" + line +
                "\n  return\n}");
    return "accepted";
  } catch (const Error& error) {
    return error.message();
  }
}

TEST(Typing, ArithmeticMustHaveItsShapes) {
  for (const char* line : {"f32 = dot %v2, %v2", "vec2<f32> = matrix_times_vector %m2, %v2", "f32 = determinant %m2",
                           "vec3<f32> = cross %v3, %v3", "f32 = distance %v3, %v3", "f32 = modf %x, %p"})
    EXPECT_EQ(outcome_of(line), "accepted") << line;
  for (const char* line : {"f32 = dot %v3, %v2", "f32 = dot %m2, %m2", "vec2<f32> = matrix_times_vector %m2, %v3",
                           "vec2<f32> = matrix_times_vector %m2, %i2", "vec2<f32> = vector_times_matrix %v2, %v2",
                           "f32 = determinant %v2", "vec2<f32> = cross %v2, %v2", "f32 = distance %v3, %v2",
                           "vec3<f32> = refract %v3, %v2, %x", "vec2<f32> = matrix_times_scalar %v2, %x"})
    EXPECT_THAT(outcome_of(line), HasSubstr("the types do not suit the operation")) << line;
  EXPECT_THAT(outcome_of("vec2<f32> = modf %v2, %p"), HasSubstr("a pointer to as many lanes"));
}

TEST(Typing, AnySignednessButZeroIsSigned) {
  const Module words =
      Assembly{.features = "OpCapability Int8", .debug = "OpName %byte \"byte\"", .globals = "%byte = OpTypeInt 8 5"}
          .words();
  EXPECT_THAT(disassemble(write_valid(read_spirv(words).value())), HasSubstr("OpTypeInt 8 1"));
}

TEST(Typing, ADecorationMakesNoSecondTypeOfNumbers) {
  const Shader shader = read_spirv(Assembly{.decorations = "OpDecorate %uint Flat"}.words()).value();
  EXPECT_EQ(named(shader, "a").type(), shader.uint_type());
  EXPECT_THAT(outcome_of("vec2<f32 [Flat]> = copy_object undef<vec2<f32 [Flat]>>"), HasSubstr("takes no decoration"));
}

TEST(Typing, AStringIsNoValue) {
  const Module words =
      Assembly{.body = "%r = OpBitcast %uint %text  OpReturnValue %r", .debug = "%text = OpString \"a\""}.words();
  EXPECT_THAT(reader_outcome(words), HasSubstr("an operand is a string or an import"));
}

TEST(Typing, AFunctionIsNoValue) {
  for (const std::string use : {"OpIAdd %uint %a %main", "OpExtInst %uint %glsl UClamp %a %b %main"}) {
    const Assembly module{.body = "%r = " + use + "  OpReturnValue %r",
                          .features = R"(%glsl = OpExtInstImport "GLSL.std.450")"};
    EXPECT_NE(reader_outcome(module.words()), "read") << use;
  }
}

TEST(Typing, AStrippedResultLeavesItsUserWellTyped) {
  const Assembly module{.body = R"(%x = OpExtInst %float %set 26 %a
                                   %y = OpFAdd %float %x %x
                                   %r = OpBitcast %uint %y
                                   OpReturnValue %r)",
                        .features = R"(OpExtension "SPV_KHR_non_semantic_info"
                                       %set = OpExtInstImport "NonSemantic.Other")",
                        .globals = "%float = OpTypeFloat 32"};
  Shader shader = read_spirv(module.words()).value();
  EXPECT_TRUE(Pipeline::parse("strip-nonsemantic").value().run(shader, {.check = true, .observers = {}}).value());
}

Assembly with_debug_info(const std::string& body) {
  return {.body = body,
          .features = R"(OpExtension "SPV_KHR_non_semantic_info"
                         %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
                         %other = OpExtInstImport "NonSemantic.Other")",
          .debug = "%file = OpString \"a.comp\"",
          .globals = "%source = OpExtInst %void %debug DebugSource %file"};
}

TEST(Typing, OnlyANonSemanticInstructionUsesTheResultOfADebugOne) {
  for (const std::string source : {"DebugNoLine", "DebugValue %source %a %source"}) {
    const std::string start = "%x = OpExtInst %uint %debug " + source + "\n";
    for (const char* use :
         {"OpReturnValue %x", "OpBranch %n  %n = OpLabel  %p = OpPhi %uint %x %entry  OpReturnValue %p",
          R"(OpSelectionMerge %m None  OpBranchConditional %c %t %m  %t = OpLabel  OpBranch %m
                               %m = OpLabel  %p = OpPhi %uint %x %entry %a %t  OpReturnValue %p)"})
      EXPECT_THAT(reader_outcome(with_debug_info(start + use).words()), HasSubstr("the result of a debug instruction"));
    const Module words = with_debug_info(start + "%y = OpExtInst %void %other 1 %x  OpReturnValue %a").words();
    EXPECT_THAT(print_text(read_spirv(words).value()), HasSubstr("ext_inst @2, 1, 0u"));
  }
}

TEST(Typing, ANonSemanticInstructionMayNameAnyId) {
  for (const std::string id : {"%glsl", "%group", "%entry", "%a", "%x"}) {
    const std::string user = "%y = OpExtInst %void %other 1 " + id + "\n";
    Assembly module = with_debug_info("%x = OpIAdd %uint %a %b\n" + user + "OpReturnValue %x");
    module.features += "\n%glsl = OpExtInstImport \"GLSL.std.450\"";
    module.decorations = "%group = OpDecorationGroup";
    module.trailer = "%z = OpExtInst %void %other 2 " + id;
    Shader shader = read_spirv(module.words()).value();
    EXPECT_EQ(shader.section(Section::Trailer).first().arg(2), shader.u32(0)) << id;
    EXPECT_TRUE(optimization_pipeline().run(shader, {.check = true, .observers = {}}).value()) << id;
    write_valid(shader);
  }
}

TEST(Typing, TheHeaderNamesNothingThatAPassMayErase) {
  EXPECT_THAT(reader_outcome(Assembly{.globals = "OpSource GLSL 450 %uint"}.words()), HasSubstr("not a string"));
  const Assembly module{.debug = "OpExecutionModeId %main LocalSizeId %one %one %v",
                        .globals = "%pointer = OpTypePointer Private %uint  %v = OpVariable %pointer Private"};
  EXPECT_THAT(reader_outcome(module.words()), HasSubstr("only constants and types"));
}

TEST(Typing, NoTypeLeadsBackToItself) {
  const auto outcome = [](const std::string& parameter) {
    return reader_outcome(Assembly{.decorations = "OpDecorateId %list UniformId " + parameter,
                                   .globals = "%list = OpTypeArray %uint %one  %all = OpConstantNull %list"}
                              .words());
  };
  EXPECT_EQ(outcome("%one"), "read");
  for (const char* parameter : {"%list", "%all", "%uint"})
    EXPECT_THAT(outcome(parameter), HasSubstr("only scalar constants"));
}

// 600 declarations of %new, each from %old before it. %part is a new id each time.
Module chain_of(const std::string& first, const std::string& link) {
  std::string globals = "%v0 = " + first + "\n";
  for (int i = 0; i < 600; ++i) {
    std::string next = std::regex_replace(link, std::regex("%old"), "%v" + std::to_string(i));
    next = std::regex_replace(next, std::regex("%new"), "%v" + std::to_string(i + 1));
    globals += std::regex_replace(next, std::regex("%part"), "%part" + std::to_string(i)) + "\n";
  }
  return Assembly{.globals = globals}.words();
}

// The writer and the printer recurse on all that is interned.
TEST(Typing, NoChainOfInternedValuesGoesOnForEver) {
  for (const char* link :
       {"%new = OpTypePointer PhysicalStorageBuffer %old", "%part = OpUndef %old  %new = OpTypeVectorIdEXT %uint %part",
        "%part = OpUndef %old  %new = OpTypeTensorARM %uint %part"})
    EXPECT_THAT(reader_outcome(chain_of("OpTypeInt 32 1", link)), HasSubstr("nest more than 512 deep")) << link;
  EXPECT_THAT(reader_outcome(chain_of("OpUndef %uint", "%new = OpConstantCompositeReplicateEXT %uint %old")),
              HasSubstr("the composite's element type"));
  const Shader sizes =
      read_spirv(chain_of("OpTypeInt 32 1", "%part = OpConstantSizeOfEXT %uint %old  %new = OpTypeArray %uint %part"))
          .value();
  EXPECT_TRUE(sizes.globals().last().is(Op::ConstantSizeOfEXT));
}

TEST(Typing, ADebugLineMayHaveMoreOperandsThanItNeeds) {
  Module words = with_debug_info(R"(%x = OpExtInst %void %other 103 %source %one %one %zero %zero %void
                                    OpReturnValue %a)")
                     .words();
  // The assembler counts a known instruction's operands, so this one changes its set afterwards.
  const auto number = std::find(words.rbegin(), words.rend(), 103U);
  --number[1];
  const Shader shader = read_spirv(words).value();
  EXPECT_EQ(source_line(Function(named(shader, "f")).body().last()).line, 1U);
}

TEST(Typing, ADecorationNamesNothingThatAPassMayErase) {
  const auto outcome = [](const std::string& scope) {
    return reader_outcome(
        Assembly{.body = "%x = OpIAdd %uint %a %b  %y = OpIAdd %uint %x %x  OpReturnValue %y",
                 .decorations = "OpDecorateId %y UniformId " + scope,
                 .globals = "%pointer = OpTypePointer Private %uint  %v = OpVariable %pointer Private"}
            .words());
  };
  EXPECT_EQ(outcome("%one"), "read");
  for (const char* scope : {"%x", "%a", "%v", "%main"})
    EXPECT_EQ(outcome(scope), "OpDecorateId: a decoration names only constants, types and resources") << scope;
}

TEST(Typing, AFunctionIsNoArgument) {
  const Module words = Assembly{.body = "%r = OpFunctionCall %uint %f %f %b %c %d  OpReturnValue %r"}.words();
  EXPECT_EQ(reader_outcome(words), "OpFunctionCall: an argument is a function");
}

TEST(Typing, ALogicalCopyKeepsItsParts) {
  EXPECT_THAT(outcome_of("array<f32, 2> = copy_logical undef<array<i32, 2>>"), HasSubstr("with the same parts"));
  EXPECT_THAT(outcome_of("array<f32, 2> = copy_logical undef<array<f32, 3>>"), HasSubstr("with the same parts"));
}

TEST(Typing, ImageOperandsMustSuitTheImage) {
  EXPECT_EQ(outcome_of("vec4<f32> = image_fetch %t, %i2, Offset %i2"), "accepted");
  EXPECT_THAT(outcome_of("vec4<f32> = image_fetch %t, %i2, Offset %v2"), HasSubstr("an offset is an integer"));
  EXPECT_THAT(outcome_of("vec4<f32> = image_fetch %s, %i2"), HasSubstr("not an image"));
  EXPECT_THAT(outcome_of("vec4<f32> = image_sample_implicit_lod %t, %v2"), HasSubstr("not a sampled image"));
  EXPECT_THAT(outcome_of("vec4<f32> = image_sample_proj_implicit_lod %s, %v2"), HasSubstr("coordinates do not suit"));
  EXPECT_THAT(outcome_of("vec4<f32> = image_sample_explicit_lod %s, %v2, Grad %v2 %v3"), HasSubstr("a gradient is"));
}

}  // namespace
}  // namespace nacre::test
