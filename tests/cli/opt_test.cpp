// The flags of nacre opt and nacre print.
#include <sstream>

#include "cli/command.hpp"
#include "nacre/pass.hpp"

namespace nacre::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::MatchesRegex;
using ::testing::Not;

std::size_t code_size(const std::string& bytes) { return count_instructions(to_words(bytes)).in_functions; }

TEST_F(Command, WithNoPassesReadsAndWrites) {
  EXPECT_EQ(output_of({"opt", in, "-o", out}), "");
  const Module written = to_words(read_bytes(out));
  EXPECT_EQ(spirv_val(written), "");
  EXPECT_THAT(disassemble(written), HasSubstr("OpFunctionCall"));
}

TEST_F(Command, Optimises) {
  const std::string optimized = output_of({"opt", "-O", in, "-o", "-"});
  EXPECT_EQ(spirv_val(to_words(optimized)), "");
  EXPECT_LT(code_size(optimized) * 3, code_size(shader) * 2);
  EXPECT_EQ(output_of({"opt", in, "--output", "-", "--check", "-O"}), optimized);
}

TEST_F(Command, TakesStandardInputOfEitherForm) {
  const std::string expected = output_of({"opt", "-O", "--emit=ir", in, "-o", "-"});
  EXPECT_THAT(expected, StartsWith("nacre 1\n"));
  EXPECT_EQ(output_of({"opt", "-O", "--emit", "ir", "-", "-o", "-"}, shader), expected);
  EXPECT_EQ(output_of({"opt", "-O", "--emit=ir", "-", "-o", "-"}, output_of({"print", "-"}, shader)), expected);
  EXPECT_EQ(spirv_val(to_words(output_of({"opt", "--emit=spirv", "-", "-o", "-"}, expected))), "");
}

TEST_F(Command, PrintsToStandardOutputOrAFile) {
  const std::string text = output_of({"print", in});
  EXPECT_THAT(text, HasSubstr("fn @main() {\n"));
  EXPECT_EQ(output_of({"print", in, "-o", out}), "");
  EXPECT_EQ(read_bytes(out), text);
}

TEST_F(Command, RunsOnlyThePassesNamedAndSaysWhatEachDid) {
  const ProcessResult result = nacre(
      {"opt", "--passes=inline,inline", "--passes", "repeat(inline)", "--print-progress", "--emit=ir", in, "-o-"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "inline changed\ninline unchanged\ninline unchanged\n");
  EXPECT_THAT(result.out, Not(HasSubstr("function_call")));
  EXPECT_THAT(result.out, HasSubstr("variable Function"));
}

TEST_F(Command, PrintsProgressOfTheOptimiser) {
  EXPECT_THAT(nacre({"opt", "-O", "--print-progress", in, "-o", out}).err,
              MatchesRegex("([a-z0-9-]+ (un)?changed\n)+"));
}

TEST_F(Command, PrintsStatisticsApartFromTheOutput) {
  const ProcessResult result = nacre({"opt", "-O", "--stats", in, "-o", "-"});
  EXPECT_EQ(result.out, output_of({"opt", "-O", in, "-o", "-"}));
  EXPECT_THAT(result.err, ContainsRegex("functions +3 +1\n"));
  EXPECT_THAT(result.err, ContainsRegex("loops +1 +1\n"));
}

TEST_F(Command, KeepsTheInterfaceUnlessToldToTrimIt) {
  write_bytes(in, to_bytes(compile_glsl(R"(#version 450
    layout(binding = 0) uniform sampler2D unused;
    layout(location = 0) out float used;
    void main() { used = 1.0; })",
                                        "frag")));
  EXPECT_THAT(output_of({"opt", "-O", "--emit=ir", in, "-o", "-"}), HasSubstr("@unused"));
  for (const char* flag : {"-O", "--check"}) {
    const std::string text = output_of({"opt", flag, "--trim-interface", "--emit=ir", in, "-o", "-"});
    EXPECT_THAT(text, Not(HasSubstr("@unused")));
    EXPECT_THAT(text, HasSubstr("@used"));
  }
}

TEST_F(Command, ListsEveryPassAndOption) {
  const std::string list = "\n" + output_of({"opt", "--list-passes"});
  for (const Pass* pass : PassRegistry().all()) {
    EXPECT_THAT(list, HasSubstr("\n" + std::string(pass->name) + " "));
    for (const PassOption& option : pass->options)
      EXPECT_THAT(list, HasSubstr("\n  " + std::string(option.name) + "="));
  }
}

TEST_F(Command, HasHelpAndAVersion) {
  EXPECT_THAT(output_of({"--version"}), MatchesRegex("nacre [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(output_of({"--help"}), HasSubstr("print"));
  EXPECT_THAT(output_of({"opt", "--help"}), HasSubstr("nacre opt -O in.spv -o out.spv"));
}

TEST_F(Command, NamesWhatIsWrongWithItsArguments) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{}, "subcommand"},
      {{"optimise", in}, "optimise"},
      {{"opt", "-o", out}, "an input file is needed"},
      {{"opt", in}, "-o is needed"},
      {{"opt", "--fast", in, "-o", out}, "--fast"},
      {{"opt", "--emit=glsl", in, "-o", out}, "glsl"},
      {{"opt", "--passes=inlin", in, "-o", out}, "there is no pass named 'inlin'"},
      {{"opt", "--passes=inline(depth=2)", in, "-o", out}, "has no option 'depth'"},
  };
  for (const auto& [arguments, part] : cases) {
    const ProcessResult result = nacre(arguments);
    EXPECT_EQ(result.status, 1) << part;
    EXPECT_THAT(result.err, HasSubstr(part));
    EXPECT_FALSE(std::filesystem::exists(out));
  }
}

}  // namespace
}  // namespace nacre::test
