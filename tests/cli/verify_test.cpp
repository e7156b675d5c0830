#include "cli/command.hpp"

namespace nacre::test {
namespace {

class VerifyCommand : public Command {
 protected:
  std::string write_shader(const std::string& name, const std::string& body) const {
    const std::string declarations =
        "#version 460\nlayout(binding = 0) buffer B { float a, b, c; };"
        "layout(constant_id = 0) const float k = 1;";
    write_bytes(folder / name, to_bytes(compile_glsl(declarations + "void main() {" + body + "}", "comp")));
    return folder / name;
  }
};

TEST_F(VerifyCommand, TheStatusIsTheVerdict) {
  const std::string first = write_shader("first.spv", "a = 1.0;");
  const std::string near = write_shader("near.spv", "a = 1.001;");
  const std::string empty = write_shader("empty.spv", "");
  EXPECT_EQ(output_of({"verify", "--seeds", "5", "--variations", "0", first, first}),
            "same: 5 values agree in 5 runs, which executed 100% of the code\n");
  const ProcessResult different = nacre({"verify", "--first-seed", "3", first, near});
  EXPECT_EQ(different.status, 1);
  EXPECT_EQ(different.out,
            "different: the value at byte 0 of buffer 0:0 is 1 in the first and 1.001 in the second (seed 3)\n");
  EXPECT_THAT(output_of({"verify", "--tolerance", "0.01", first, near}), StartsWith("same"));
  const ProcessResult unjudged = nacre({"verify", empty, empty});
  EXPECT_EQ(unjudged.status, 2);
  EXPECT_THAT(unjudged.out, StartsWith("could not judge"));
}

TEST_F(VerifyCommand, AMistakeIsNotADifference) {
  for (const std::vector<std::string>& arguments : {std::vector<std::string>{"verify", in, folder / "absent"},
                                                    {"verify", in},
                                                    {"verify", in, in, "--step-limit", "0"},
                                                    {"verify", in, in, "--tolerance", "nan"}}) {
    const ProcessResult result = nacre(arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("error: "));
  }
}

TEST_F(VerifyCommand, ItsFlagsAreRefusedWhereNothingIsVerified) {
  EXPECT_THAT(nacre({"opt", "-O", "--seeds", "5", in, "-o", out}).err, HasSubstr("'--seeds' needs --verify"));
  EXPECT_THAT(nacre({"compile", "--tolerance", "0.1", in, "-o", out}).err, HasSubstr("'--tolerance' needs --verify"));
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(VerifyCommand, OptReportsItsVerdictAndWritesTheSameOutput) {
  const ProcessResult result = nacre({"opt", "-O", "--verify", in, "-o", out});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, StartsWith(in + ": same: "));
  EXPECT_EQ(read_bytes(out), output_of({"opt", "-O", in, "-o", "-"}));
  EXPECT_THAT(nacre({"opt", "-O", "--verify", write_shader("empty.spv", ""), "-o", out}).err,
              HasSubstr("warning: could not judge"));
}

TEST_F(VerifyCommand, OptWritesNothingAfterADifference) {
  const std::string input = write_shader("sum.spv", "a = b * 0.0;");
  EXPECT_THAT(message_of(nacre({"opt", "--passes", "inline,simplify(fast-math=true)", "--verify", "--seeds", "200",
                                input, "-o", out})),
              StartsWith(input + ": error: pass 'simplify' changed what the shader does: "));
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(VerifyCommand, SpecializingIsNoDifference) {
  const ProcessResult result = nacre({"opt", "--passes", "specialize(freeze-rest=true)", "-O", "--verify",
                                      write_shader("k.spv", "a = k;"), "-o", out});
  EXPECT_EQ(result.status, 0) << result.err;
}

// spirv-opt 2026.2 unrolls the loop whose test has an effect, and runs that test once where it should four times.
TEST_F(VerifyCommand, CatchesSpirvOptsWrongUnrolling) {
  const std::string spirv_opt = std::filesystem::path(glslang_command()).replace_filename("spirv-opt");
  if (!std::filesystem::exists(spirv_opt) ||
      run_process({spirv_opt, "--version"}).err.find("2026.2") == std::string::npos)
    GTEST_SKIP() << "this needs spirv-opt 2026.2";
  write_bytes(in, to_bytes(compile_glsl_file(source_folder() + "/tests/traps/unroll_trip_count.comp")));
  ASSERT_EQ(run_process({spirv_opt, "-O", in, "-o", out}).status, 0);
  const ProcessResult result = nacre({"verify", in, out});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("byte 296 of buffer 0:0 is 4 in the first and 1 in the second"));
}

}  // namespace
}  // namespace nacre::test
