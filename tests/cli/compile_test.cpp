#include "cli/command.hpp"
#include "support/register_form.hpp"

namespace nacre::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::Not;

TEST_F(Command, CompilePrintsRegisterFormThatReadsBack) {
  const std::string text = output_of({"compile", "--check", in});
  EXPECT_THAT(text, HasSubstr("write_register"));
  EXPECT_THAT(text, Not(HasSubstr("variable Function")));
  EXPECT_EQ(output_of({"print", "-"}, text), text);
  EXPECT_LT(output_of({"compile", "--phi-webs-only", in}).size(), text.size());
}

TEST_F(Command, CompileWritesSpirvWithNoPhi) {
  ASSERT_GT(count_op_phis(to_words(output_of({"opt", "-O", in, "-o", "-"}))), 0U);
  EXPECT_EQ(output_of({"compile", "--emit=spirv", in, "-o", out}), "");
  const Module words = to_words(read_bytes(out));
  EXPECT_EQ(spirv_val(words), "");
  EXPECT_EQ(count_op_phis(words), 0U);
}

TEST_F(Command, CompileCountsRegistersCopiesAndPressure) {
  const ProcessResult result = nacre({"compile", "--stats", in, "-o", out});
  EXPECT_EQ(result.status, 0);
  for (const char* row :
       {"registers +[1-9]", "uniform share +[1-9][0-9.]*%", "copies +[0-9]", "pressure, words +[1-9]"})
    EXPECT_THAT(result.err, ContainsRegex(row));
}

TEST_F(Command, CompileTakesTheOptimisersSettingsAndVerifies) {
  const ProcessResult result = nacre({"compile", "--verify", "--seeds=2", "--strip-debug", "--entry=main", in});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("same"));
  EXPECT_THAT(result.out, Not(HasSubstr("fn @main")));
  EXPECT_THAT(message_of(nacre({"compile", "--entry=other", in})), HasSubstr("other"));
  EXPECT_THAT(message_of(nacre({"compile", "--spec=nonsense", in})), HasSubstr("nonsense"));
}

TEST_F(Command, CompileLeavesNoOutputForBadInput) {
  write_bytes(in, shader.substr(0, shader.size() / 8 * 4));
  EXPECT_THAT(message_of(nacre({"compile", in, "-o", out})), StartsWith(in));
  EXPECT_FALSE(std::filesystem::exists(out));
}

}  // namespace
}  // namespace nacre::test
