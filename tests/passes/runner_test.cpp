// The runner itself: each of its checks can fail. The passes here are a user's own.
#include <gtest/gtest.h>

#include "nacre/builder.hpp"
#include "nacre/error.hpp"
#include "support/pass_case.hpp"

namespace nacre::test {
namespace {

template <class Edit>
void edit_each(Shader& shader, Op op, Edit edit) {
  walk(shader, [&](Inst inst) {
    if (inst.is(op)) edit(inst);
  });
}

void double_by_adding(Shader& shader) {
  edit_each(shader, Op::IMul, [&](Inst inst) {
    if (inst.arg(1) == shader.u32(2)) inst.rewrite(Op::IAdd, {inst.arg(0), inst.arg(0)});
  });
}
void commute(Shader& shader) {
  edit_each(shader, Op::IMul, [](Inst inst) { inst.set_args({inst.arg(1), inst.arg(0)}); });
}
void erase_products(Shader& shader) {
  edit_each(shader, Op::IMul, [](Inst inst) { inst.erase(); });
}
void add_wide_sum(Shader& shader) {
  const Value one = shader.constant(shader.uint_type(64), 1);
  edit_each(shader, Op::IMul, [&](Inst inst) { Builder::replacing(inst).alu(Op::IAdd, {one, one}); });
  double_by_adding(shader);
}
void square_instead(Shader& shader) {
  edit_each(shader, Op::IMul, [](Inst inst) { inst.set_arg(1, inst.arg(0)); });
}
void refuse(Shader& /*shader*/) { throw Error("this shader is refused"); }

constexpr Pass own_passes[] = {
    {.name = "double", .run = without_options<double_by_adding>, .help = ""},
    {.name = "commute", .run = without_options<commute>, .help = ""},
    {.name = "erase", .run = without_options<erase_products>, .help = ""},
    {.name = "widen", .run = without_options<add_wide_sum>, .help = ""},
    {.name = "square", .run = without_options<square_instead>, .help = ""},
    {.name = "refuse", .run = without_options<refuse>, .help = ""},
};

const std::string product = "fn @test(%x: u32) -> u32 {\n  %1: u32 = imul %x, 2u\n  return %1\n}\n";
const std::string sum = "fn @test(%x: u32) -> u32 {\n  %1: u32 = iadd %x, %x\n  return %1\n}\n";

PassCaseResult run(const std::string& text) {
  PassRegistry registry;
  for (const Pass& pass : own_passes) registry.add(pass);
  return run_pass_case(text, "double", registry);
}

std::string faults_of(const std::string& text) {
  std::string all;
  for (const std::string& fault : run(text).faults) all += fault + "\n";
  return all;
}

testing::AssertionResult fails_with(const std::string& text, std::string_view message) {
  const std::string faults = faults_of(text);
  return testing::AssertionResult(faults.find(message) != std::string::npos) << "the faults are: " << faults;
}

TEST(Runner, LeavesWhatItSuppliedOutOfTheExpectation) {
  EXPECT_EQ(faults_of(product), "");
  EXPECT_EQ(run(product).updated, product + "---\n" + sum);
  const PassCaseResult again = run(product + "---\n" + sum);
  EXPECT_EQ(again.actual, again.expected);
}

TEST(Runner, SeesAWrongExpectation) {
  const PassCaseResult result = run(product + "--- unchanged\n");
  EXPECT_NE(result.actual, result.expected);
}

TEST(Runner, SaysUnchanged) { EXPECT_EQ(run(sum).updated, sum + "--- unchanged\n"); }

TEST(Runner, PassesBooleansAndVectors) {
  const std::string text = R"(// invocations: 4
fn @test(%c: bool, %d: vec2<bool>, %v: vec3<f32>, %x: u32) -> vec2<bool> {
  %1: u32 = imul %x, 2u
  return %d
}
)";
  EXPECT_EQ(faults_of(text), "");
  EXPECT_EQ(run(text).actual.find("@main"), std::string::npos);
}

TEST(Runner, ExpectsAnErrorOfThePass) {
  const PassCaseResult result = run("// passes: refuse\n" + product);
  EXPECT_TRUE(result.faults.empty());
  EXPECT_EQ(result.actual, " error\nthis shader is refused\n");
}

TEST(Runner, NeverExpectsAnErrorOfCheckedMode) {
  EXPECT_TRUE(fails_with("// passes: erase\n" + product, "left the shader invalid"));
}

TEST(Runner, RunsSpirvVal) {
  EXPECT_TRUE(fails_with("// passes: widen\n" + product, "the output is not valid SPIR-V"));
}

TEST(Runner, FailsAWrongOutputEvenAfterAnUpdate) {
  const std::string updated = run("// passes: square\n" + product).updated;
  EXPECT_TRUE(fails_with(updated, "executing both sides"));
  EXPECT_TRUE(fails_with("// cannot-judge: untrue\n" + updated, "executing both sides"));
  EXPECT_EQ(faults_of("// changes-meaning: it squares\n" + updated), "");
}

TEST(Runner, FailsACaseThatShowsNothing) {
  const std::string text = "fn @main() {\n  %1: u32 = imul 3u, 2u\n  return\n}\n";
  EXPECT_TRUE(fails_with(text, "executing both sides"));
  EXPECT_EQ(faults_of("// cannot-judge: it writes nothing\n" + text), "");
}

TEST(Runner, RunsThePassesTwice) {
  const std::string text = "// passes: commute\n" + product;
  EXPECT_TRUE(fails_with(text, "a second run changes"));
  EXPECT_EQ(faults_of("// second-run-changes: it swaps back\n" + text), "");
  EXPECT_TRUE(fails_with("// second-run-changes:\n" + text, "needs a value or a reason"));
}

TEST(Runner, RefusesAMisspeltSetting) { EXPECT_TRUE(fails_with("// pases: commute\n" + product, "'pases'")); }

TEST(Runner, PlacesErrorsInTheCase) { EXPECT_TRUE(fails_with("fn @test() {\n  nonsense\n}\n", "case:2:3")); }

}  // namespace
}  // namespace nacre::test
