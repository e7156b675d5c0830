// Many values times many exits. Their phis must not grow with the product, and the results must stay.
#include "nacre/compile.hpp"
#include "nacre/execute.hpp"
#include "nacre/rewrite.hpp"
#include "support/corpus.hpp"
#include "unit/assembly.hpp"

namespace nacre::test {
namespace {

constexpr std::uint32_t count = 400;

std::string repeated(std::string_view lines) {
  std::string text;
  for (std::uint32_t i = 0; i < count; ++i)
    for (const char c : lines)
      text += c == '#' ? std::to_string(i) : c == '+' ? std::to_string(i + 1) : std::string(1, c);
  return text;
}

// Value i is the input plus i, and exit i is taken if the input is i. The output is the values' sum.
Module with_many_exits(bool in_variables) {
  const std::string start = R"(OpCapability Shader  OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0
      OpDecorate %buffer DescriptorSet 0  OpDecorate %buffer Binding 0
      %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %signature = OpTypeFunction %void
      %block = OpTypeStruct %uint  %to_block = OpTypePointer StorageBuffer %block
      %to_word = OpTypePointer StorageBuffer %uint  %to_local = OpTypePointer Function %uint
      %buffer = OpVariable %to_block StorageBuffer  %s0 = OpConstant %uint 0
      )";
  const auto if_in_variables = [&](std::string_view lines) { return in_variables ? repeated(lines) : ""; };
  return assemble(start + repeated("%k# = OpConstant %uint #\n") +
                  "%main = OpFunction %void None %signature  %entry = OpLabel\n" +
                  if_in_variables("%cell# = OpVariable %to_local Function\n") + R"(
      %word = OpAccessChain %to_word %buffer %s0  OpBranch %loop
      %loop = OpLabel  OpLoopMerge %end %next None  OpBranch %b0
      %b0 = OpLabel  %input = OpLoad %uint %word
      )" + repeated("%v# = OpIAdd %uint %input %k#\n") +
                  if_in_variables("OpStore %cell# %v#\n") +
                  repeated("%c# = OpIEqual %bool %input %k#  OpBranchConditional %c# %end %b+  %b+ = OpLabel\n") +
                  "OpStore %word %k7  OpBranch %next  %next = OpLabel  OpBranch %loop  %end = OpLabel\n" +
                  if_in_variables("%w# = OpLoad %uint %cell#  %s+ = OpIAdd %uint %s# %w#\n") +
                  (in_variables ? "" : repeated("%s+ = OpIAdd %uint %s# %v#\n")) + "OpStore %word %s" +
                  std::to_string(count) + "  OpReturn  OpFunctionEnd");
}

std::uint32_t result_for(const Shader& shader, std::uint32_t input) {
  const std::string bytes = to_bytes(std::span(&input, 1));
  Dispatch dispatch{.buffers = {{.bytes = {bytes.begin(), bytes.end()}}}};
  execute(shader, dispatch).value();
  return to_words(std::string(dispatch.buffers[0].bytes.begin(), dispatch.buffers[0].bytes.end()))[0];
}

void expect_right_and_small(const Shader& shader) {
  ASSERT_EQ(fault_in(shader), "");
  write_valid(shader);
  std::size_t operands = 0;
  walk(shader, [&](Inst inst) { operands += inst.arg_count(); });
  EXPECT_LT(operands, count * count / 3);
  constexpr std::uint32_t sum_of_indices = count * (count - 1) / 2;
  EXPECT_EQ(result_for(shader, 0), sum_of_indices);
  EXPECT_EQ(result_for(shader, 333), 333 * count + sum_of_indices);
  EXPECT_EQ(result_for(shader, 5000), 7 * count + sum_of_indices);  // the second time round
}

TEST(ManyExits, KeepTheirResultsWithFewPhis) {
  for (const bool in_variables : {false, true}) {
    SCOPED_TRACE(in_variables ? "variables" : "values");
    Shader shader = read_spirv(with_many_exits(in_variables)).value();
    expect_right_and_small(shader);
    optimization_pipeline().run(shader).value();
    expect_right_and_small(shader);
    compile(shader).value();
    expect_right_and_small(shader);
  }
}

}  // namespace
}  // namespace nacre::test
