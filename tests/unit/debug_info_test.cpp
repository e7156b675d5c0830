#include "nacre/debug_info.hpp"

#include <filesystem>
#include <map>

#include "nacre/optimize.hpp"
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "support/glsl.hpp"
#include "support/paths.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::Not;

constexpr std::string_view source = R"(#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint d[]; };
struct Pair { uint a; uint b; };
uint inner(uint x) {
  uint product = x * 7u;
  return product;
}
uint outer(uint y) {
  return inner(y) ^ 5u;
}
void main() {
  Pair pair;
  pair.b = d[0] + 3u;
  d[1] = outer(pair.b);
  d[2] = outer(d[3]);
})";

Shader optimized(const Module& words, const OptimizeOptions& options = {}) {
  Shader shader = read_spirv(words).value();
  optimization_pipeline(options).run(shader, {.check = true, .observers = {}}).value();
  return read_spirv(write_valid(shader)).value();
}

std::vector<Inst> all_of(const Shader& shader, Op op) {
  std::vector<Inst> found;
  walk(shader, [&](Inst inst) {
    if (inst.is(op)) found.push_back(inst);
  });
  return found;
}

// The name of the DebugFunction that a scope is in.
std::string function_of(Value scope) {
  while (debug_op(scope) != DebugOp::Function) scope = scope.arg(5);  // a DebugLexicalBlock's parent
  return std::string(scope.arg(2).arg(0).text());
}

// "function:line" for the instruction, then for each call that it was inlined at.
std::vector<std::string> call_stack(Inst inst) {
  const Value scope = location_parts(inst.location()).scope;
  std::vector<std::string> stack = {function_of(scope.arg(2)) + ":" + std::to_string(source_line(inst).line)};
  for (Value site = scope.arg_count() > 3 ? scope.arg(3) : Value(); site;
       site = site.arg_count() > 4 ? site.arg(4) : Value())
    stack.push_back(function_of(site.arg(3)) + ":" + std::to_string(site.arg(2).bits()));
  return stack;
}

// The functions' text. glslang declares globals in another order with -gVS, so they are numbered by use.
std::string code(const Shader& shader) {
  const std::string text = print_text(shader);
  std::map<std::string, std::size_t> numbers;
  std::string renamed;
  for (std::size_t at = text.find("\nfn "); at < text.size(); ++at) {
    renamed += text[at];
    if (text[at] != '@') continue;
    const std::string name = text.substr(at + 1, text.find_first_not_of("0123456789", at + 1) - at - 1);
    renamed += std::to_string(numbers.try_emplace(name, numbers.size()).first->second);
    at += name.size();
  }
  return renamed;
}

class DebugInfo : public ::testing::Test {
 protected:
  void SetUp() override {
#ifndef NACRE_CURRENT_SPIRV_TOOLS
    GTEST_SKIP() << "older versions of glslang write debug information that is not valid";
#endif
  }
};

TEST_F(DebugInfo, LinesFollowInlinedCode) {
  const Shader shader = optimized(compile_glsl(source, "comp", {"-g"}));
  ASSERT_EQ(all_of(shader, Op::IMul).size(), 2U);
  for (const Inst product : all_of(shader, Op::IMul)) EXPECT_EQ(source_line(product).line, 6U);
  EXPECT_EQ(source_line(first_of(shader, Op::BitwiseXor)).line, 10U);
  EXPECT_EQ(source_line(first_of(shader, Op::Store)).line, 15U);
}

TEST_F(DebugInfo, InlinedCodeKeepsItsCallStack) {
  const Shader shader = optimized(compile_glsl(source, "comp", {"-gVS"}));
  const std::vector<Inst> products = all_of(shader, Op::IMul);
  ASSERT_EQ(products.size(), 2U);
  EXPECT_THAT(call_stack(products[0]), ElementsAre("inner:6", "outer:10", "main:15"));
  EXPECT_THAT(call_stack(products[1]), ElementsAre("inner:6", "outer:10", "main:16"));
  EXPECT_THAT(call_stack(first_of(shader, Op::Store)), ElementsAre("main:15"));
}

TEST_F(DebugInfo, PromotedVariablesGetTheirValues) {
  const Shader shader = optimized(compile_glsl(source, "comp", {"-gVS"}));
  EXPECT_THAT(all_of(shader, Op::Variable), ::testing::IsEmpty());
  std::multimap<std::string_view, Inst> values;
  for (const Inst inst : all_of(shader, Op::ExtInst))
    if (debug_op(inst) == DebugOp::Value) values.emplace(inst.arg(2).arg(2).arg(0).text(), inst);

  std::vector<Value> products;
  for (auto [at, end] = values.equal_range("product"); at != end; ++at) products.push_back(at->second.arg(3));
  EXPECT_TRUE(products == all_of(shader, Op::IMul));
  ASSERT_EQ(values.count("pair"), 1U);
  const Inst member = values.find("pair")->second;
  EXPECT_TRUE(member.arg(3) == first_of(shader, Op::IAdd));
  ASSERT_EQ(member.arg_count(), 6U);
  EXPECT_EQ(member.arg(5).bits(), 1U);
}

TEST_F(DebugInfo, StrippingLeavesTheCodeOfAPlainBuild) {
  std::size_t compared = 0;
  for (const char* folder : {"/examples/shaders", "/tests/traps"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(source_folder() + folder)) {
      const std::string extension = file.path().extension().string();
      if (extension != ".comp" && extension != ".frag" && extension != ".vert") continue;
      SCOPED_TRACE(file.path().string());
      const Module debug = compile_glsl_file(file.path(), {"-gVS"});
      const Shader stripped = optimized(debug, {.strip_debug = true});
      EXPECT_THAT(disassemble(write_valid(stripped)),
                  Not(ContainsRegex("OpName|OpMemberName|OpString|OpSource|OpLine|Debug|non_semantic")));
      EXPECT_EQ(code(stripped), code(optimized(compile_glsl_file(file.path()), {.strip_debug = true})));
      Shader kept = read_spirv(debug).value();
      optimization_pipeline().run(kept, {.check = true, .observers = {}}).value();
      write_valid(kept);
      strip_debug(kept);
      EXPECT_EQ(code(read_spirv(write_valid(kept)).value()), code(stripped)) << "debug information changed the code";
      ++compared;
    }
  }
  EXPECT_GE(compared, 3U);
}

TEST_F(DebugInfo, PrintfOutlivesStrippingButNotStrippingNonSemantics) {
  const Module words = compile_glsl(R"(#version 460
    #extension GL_EXT_debug_printf : require
    void main() { debugPrintfEXT("lane %u", gl_LocalInvocationIndex); })",
                                    "comp", {"-gVS"});
  Shader shader = optimized(words, {.strip_debug = true});
  EXPECT_THAT(disassemble(write_valid(shader)), HasSubstr("OpString \"lane %u\""));
  EXPECT_EQ(all_of(shader, Op::ExtInst).size(), 1U);
  EXPECT_TRUE(strip_nonsemantic(shader));
  EXPECT_THAT(disassemble(write_valid(shader)), Not(ContainsRegex("OpExtInst|non_semantic")));
}

TEST(NonSemantic, AnInstructionStaysAfterTheFunctionThatItNames) {
  Shader shader = read_spirv(assemble(R"(OpCapability Shader  OpExtension "SPV_KHR_non_semantic_info"
      %set = OpExtInstImport "NonSemantic.Profiler"  OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid  %signature = OpTypeFunction %void
      %main = OpFunction %void None %signature  %1 = OpLabel  %2 = OpFunctionCall %void %f  OpReturn  OpFunctionEnd
      %f = OpFunction %void None %signature  %3 = OpLabel  %4 = OpExtInst %void %set 1 %f  OpReturn  OpFunctionEnd)"))
                      .value();
  optimization_pipeline().run(shader).value();
  EXPECT_EQ(count_of(disassemble(write_valid(shader)), "OpExtInst %void"), 1U);
}

}  // namespace
}  // namespace nacre::test
