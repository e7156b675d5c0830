// Text IR: the stored format, numbers, and errors with their places.
#include "nacre/text.hpp"

#include <bit>
#include <random>

#include "nacre/load.hpp"
#include "nacre/spirv.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

std::string stored(const std::string& name) { return read_bytes(source_folder() + "/tests/unit/" + name); }

std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part) {
  for (std::size_t at = 0; (at = text.find(old_part, at)) != std::string::npos; at += new_part.size())
    text.replace(at, old_part.size(), new_part);
  return text;
}

/// "place: message", or "parsed".
std::string outcome(std::string_view text) {
  const Result<Shader> shader = parse_text(text);
  return shader ? "parsed" : shader.error().place() + ": " + shader.error().message();
}

TEST(StoredText, EverySyntaxParsesAndPrintsAsItAlwaysDid) {
  const std::string printed = stored("every_syntax.printed.nacre");
  EXPECT_EQ(print_text(parse_text(stored("every_syntax.nacre")).value()), printed);
  EXPECT_EQ(print_text(parse_text(printed).value()), printed);
}

TEST(StoredText, EverySyntaxMeansWhatItSays) {
  const std::string assembly =
      disassemble(write_valid(parse_text(stored("every_syntax.nacre")).value(), "--target-env spv1.5"));
  for (const char* line : {"OpConstant %uchar 255",
                           "OpConstant %char -128",
                           "OpConstant %ulong 18446744073709551615",
                           " 0x1p-1\n",
                           "OpConstant %float 0.100000001",
                           " 0.10000000000000001\n",
                           "OpConstant %float -0",
                           "OpConstant %float 0x1.800002p+128",
                           "%int_1 %int_n2 %int_2147483647",
                           "OpSpecConstantOp %uint IMul %count %uint_2",
                           "OpMemberName %Node 1 \"the matrix\"",
                           "OpMemberDecorate %Node 3 Offset 56",
                           "OpDecorateString %colour UserSemantic \"SV_Target\"",
                           "OpTypeMatrix %v3float 2",
                           "Unroll|DependencyLength 4",
                           "Volatile|Aligned 4",
                           "OpDecorate %root NoContraction",
                           " 2 5\n",
                           "OpName %is_odd_ \"is odd?\"",
                           "OpString \"dir\\\\a \\\"b\\\"\t\x01é\n.frag\""})
    EXPECT_THAT(assembly, HasSubstr(line));
}

TEST(StoredText, LineEndsTabsAndAByteOrderMarkChangeNothing) {
  const std::string text = stored("every_syntax.nacre");
  for (const std::string& variant :
       {replace_all(text, "\n", "\r\n"), replace_all(text, "\n", "\r"), replace_all(text, "  ", "\t"),
        replace_all(text, "\n", " \n\n"), "\xef\xbb\xbf" + text, text.substr(0, text.size() - 1)})
    EXPECT_EQ(print_text(load_shader(variant).value()), stored("every_syntax.printed.nacre"));
}

TEST(StoredText, TheManualsExampleIsAValidShader) {
  const std::string page = read_bytes(source_folder() + "/docs/text-ir.md");
  const std::size_t start = page.find("nacre 1\n");
  write_valid(parse_text(page.substr(start, page.find("```", start) - start)).value());
}

TEST(Text, RealShadersComeBackTheSame) {
  for (const char* flag : {"-g0", "-g", "-gVS"}) {
    for (const CorpusModule& module : own_shaders({flag})) {
      SCOPED_TRACE(module.path + " " + flag);
      const std::string text = print_text(read_spirv(module.words).value());
      EXPECT_EQ(print_text(parse_text(text).value()), text);
    }
  }
}

TEST(Text, AnyBitsOfAnyScalarComeBack) {
  const Shader shader = shader_with("");
  std::mt19937_64 random(1);
  std::vector<Value> constants;
  for (std::uint32_t bits = 0; bits <= 0xffff; ++bits)
    constants.push_back(shader.constant(shader.float_type(16), bits));
  for (const Type type : {shader.float_type(32), shader.float_type(64), shader.int_type(8), shader.int_type(32),
                          shader.int_type(64), shader.uint_type(16), shader.uint_type(64)}) {
    const std::uint64_t top = std::uint64_t{1} << (type.width() - 1);
    for (const std::uint64_t bits : {std::uint64_t{0}, std::uint64_t{1}, top - 1, top, top + 1, top - 1 + top})
      constants.push_back(shader.constant(type, bits));
    for (int i = 0; i < 300; ++i) constants.push_back(shader.constant(type, random()));
  }
  const Cursor end = Cursor::at_end(Function(named(shader, "main")).body());
  for (const Value constant : constants) shader.make(Op::CopyObject, constant.type(), {constant}).move_to(end);

  const Shader parsed = parse_text(print_text(shader)).value();
  Inst inst = first_of(parsed, Op::CopyObject);
  for (const Value constant : constants) {
    ASSERT_EQ(inst.arg(0).bits(), constant.bits()) << print_text(inst);
    inst = inst.next();
  }
}

TEST(Text, AnyNameStaysAName) {
  const Shader shader = function_with("%x: u32 = not %a\n return %x");
  const Inst inst = named(shader, "x");
  for (const char* name : {"a", "1", "a.2", "two words", "\"\n}\n// \\", "%b", "größe", "\xff\x7f\r", "at", "-"}) {
    inst.set_name(name);
    const Shader parsed = parse_text(print_text(shader)).value();
    EXPECT_EQ(first_of(parsed, Op::Not).name(), name);
    EXPECT_EQ(first_of(parsed, Op::ReturnValue).arg(0).op(), Op::Not) << name;
  }
}

TEST(TextErrors, InTheHeader) {
  EXPECT_EQ(outcome(""), "1:1: expected 'nacre 1', the first line of text IR, found the end of the input");
  EXPECT_EQ(outcome("// new\nnacre 2"), "2:7: this is text IR version 2, and this Nacre reads version 1");
  EXPECT_EQ(outcome("nacre 1\nspirv 1.7"), "2:7: expected a SPIR-V version from 1.0 to 1.6, found \"1.7\"");
  EXPECT_EQ(outcome("nacre 1\ncapability Shadr"), "2:12: expected a value of SPIR-V's Capability, found \"Shadr\"");
  EXPECT_EQ(outcome("nacre 1\ncapability Shader\n"), "3:1: the shader has no memory_model line");
  EXPECT_EQ(outcome(text_header), "5:24: @main is not defined");
}

TEST(TextErrors, WhatCouldNotBeWrittenAsAShaderIsRefused) {
  EXPECT_THAT(outcome("nacre 1\ncapability Kernel\nmemory_model Logical, OpenCL"), HasSubstr("2:1: this is an OpenCL"));
  const auto words = write_spirv(parse_text("nacre 1\ncapability Shader\nmemory_model Logical, GLSL450").value());
  ASSERT_FALSE(words);
  EXPECT_THAT(words.error().message(), HasSubstr("SPIR-V needs an entry point"));
}

// The statement is on line 8.
TEST(TextErrors, InAFunction) {
  const std::pair<const char*, const char*> cases[] = {
      {"%x: u32 = add %a, %a", "8:11: 'add' is not an instruction that can stand here"},
      {"%x: u32 = iadd %a", "8:18: expected ',' and another operand, found the end of the line"},
      {"%x: u32 = not %a, %a", "8:17: expected the end of the line, found \",\""},
      {"%x: u32 = not %y", "8:15: %y is not defined before this use"},
      {"%a: u32 = not %a", "8:1: %a is defined twice"},
      {"%x = not %a", "8:1: the result needs a name and a type, as in '%x: f32 = not ...'"},
      {"%x: uint = not %a", "8:5: 'uint' is not a type"},
      {"%x: vec1<u32> = not %a", "8:5: a vector has 2 to 1024 scalars"},
      {"%x: u32 = not 4294967296u", "8:15: '4294967296u' is not a number, or does not fit its type"},
      {"%x: u32 = not constant_size_of_ext<u32>(u32)", "8:15: this kind of constant is declared on a line of its own"},
      {"%x: i32 = not 2147483648", "8:15: '2147483648' is not a number, or does not fit its type"},
      {"%x: f32 = fabs 1e39", "8:16: '1e39' is not a number, or does not fit its type"},
      {"%x: f32 = fabs %a", "8:1: an operand's type is not the result's"},
      {"%x: u32 = not %a;", "8:17: unexpected character ';'"},
      {"%\"größe\": u32 = not ?", "8:21: unexpected character '?'"},
      {"%\"x: u32 = not %a", "8:1: the string does not end on its line"},
      {"store @nothing, %a", "8:7: @nothing is not defined"},
      {"break", "8:1: there is no construct here for 'break'"},
      {"block { break ^far }", "8:15: no construct around this is labelled ^far"},
      {"%x: u32 = if true { yield 1u }", "8:1: it passes 0 values, but its target takes 1"},
      {"if true { %x: u32 = not %a }\n%y: u32 = not %x", "9:1: it uses a value that is not in scope"},
      {"loop { }", "8:8: the region must end with a terminator, such as return, break, continue or repeat"},
      {"switch %a { case 1u { break } }", "8:1: a switch, and only a switch, has one default"},
      {"switch %a { case 1u, 1u, default { break } }", "8:1: two cases have the same value"},
      {"return %a", "8:1: the value's type is not the function's"},
  };
  for (const auto& [statement, error] : cases) {
    const std::string ending = std::string_view(statement).starts_with("return") ? "\n}" : "\nreturn\n}";
    const std::string text = std::string(text_header) + "fn @main(%a: u32) {\n" + statement + ending;
    EXPECT_EQ(outcome(text), error);
    EXPECT_EQ(outcome(replace_all(text, "\n", "\r\n")), error);
  }
}

TEST(TextErrors, EndlessNestingIsRefused) {
  const auto nested = [](std::string start, std::string_view opening) {
    for (int i = 0; i < 100000; ++i) start += opening;
    return outcome(std::string(text_header) + start);
  };
  EXPECT_THAT(nested("fn @main() {", "block {"), HasSubstr("constructs nest more than 1023 deep"));
  EXPECT_THAT(nested("@t = type ", "array<"), HasSubstr("nest more than 512 deep"));
  EXPECT_THAT(nested("let @c = ", "vec2<f32>("), HasSubstr("nest more than 512 deep"));
}

}  // namespace
}  // namespace nacre::test
