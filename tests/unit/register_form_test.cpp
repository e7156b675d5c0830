// What the cases in tests/passes cannot show: large shapes, the C++ forms, and registers themselves.
#include "support/register_form.hpp"

#include "nacre/compile.hpp"
#include "nacre/spirv.hpp"
#include "nacre/statistics.hpp"
#include "nacre/verify.hpp"
#include "support/pass_case_frame.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

// Four invocations run `fn @test(%x: u32) -> u32`, each with its own %x.
Shader program(const std::string& body) {
  return PassCaseFrame("fn @test(%x: u32) -> u32 {\n" + body + "\n}\n", "4").shader();
}

template <class Pass>
Shader expect_keeps_meaning(const Shader& original, Pass pass) {
  Shader shader = original;
  EXPECT_TRUE(pass(shader));
  EXPECT_EQ(fault_in(shader), "");
  const Verdict verdict = verify(original, shader, {.seeds = 8});
  EXPECT_EQ(verdict.outcome, Outcome::Same) << verdict.describe();
  return shader;
}

bool from_ssa(Shader& shader) { return convert_from_ssa(shader); }
bool phis_to_regs(Shader& shader) { return lower_phis_to_regs(shader); }

std::string numbered(std::string_view text, unsigned count) {
  std::string all;
  for (unsigned i = 0; i < count; ++i)
    for (const char c : text) all += c == '#' ? std::to_string(i) : std::string(1, c);
  return all;
}

TEST(RegisterForm, AnExitHasAThousandPredecessors) {
  const Shader original =
      program("%h: u32 = imul %x, 2654435761u\n%k: u32 = umod %h, 1000u\n%r: u32 = block ^out {\n" +
              numbered("%c#: bool = iequal %k, #u\nif %c# {\n%v#: u32 = iadd %h, #u\nbreak ^out %v#\n}\n", 999) +
              "yield %x\n}\nreturn %r");
  const Shader coalesced = expect_keeps_meaning(original, from_ssa);
  EXPECT_EQ(count_registers(coalesced).copies, 0U);
  EXPECT_EQ(count_op_phis(write_valid(coalesced)), 0U);
  const Shader cheap = expect_keeps_meaning(original, phis_to_regs);
  EXPECT_EQ(count_statistics(cheap).phis, 0U);
  EXPECT_EQ(count_statistics(expect_keeps_meaning(cheap, lower_regs_to_ssa)).phis, 1U);
}

TEST(RegisterForm, WritesAreNotLostInADeepNest) {
  constexpr unsigned depth = 300;
  std::string body = "%v0: u32 = iadd %x, 1u\n";
  for (unsigned i = 0; i < depth; ++i) {
    const std::string n = std::to_string(i);
    body += "%c" + n + ": bool = inot_equal %x, " + n + "u\n%r" + n + ": u32 = if %c" + n + " {\n%v" +
            std::to_string(i + 1) + ": u32 = imul %v" + n + ", 3u\n";
  }
  for (unsigned i = depth; i-- != 0;)
    body += (i + 1 == depth ? "yield %v" : "yield %r") + std::to_string(i + 1) + "\n} else { yield %v" +
            std::to_string(i) + " }\n";
  const Shader original = program(body + "return %r0");
  EXPECT_EQ(count_registers(expect_keeps_meaning(original, from_ssa)).copies, 0U);
  expect_keeps_meaning(expect_keeps_meaning(original, phis_to_regs), lower_regs_to_ssa);
}

const std::string two_ifs = R"(%c: bool = uless_than %x, 5u
%a: u32 = if %c {
  %t: u32 = iadd %x, 1u
  %inner: u32 = if %c { yield %t } else { yield 1u }
  yield %inner
} else { yield 2u }
return %a)";

TEST(RegisterForm, LowersThePhisOfOneConstruct) {
  const Shader shader =
      expect_keeps_meaning(program(two_ifs), [](Shader& s) { return lower_phis_to_regs(named(s, "a").owner()); });
  EXPECT_EQ(count_statistics(shader).phis, 1U);
  EXPECT_TRUE(named(shader, "inner").is(Op::Phi));
}

TEST(RegisterForm, LowersTheDefinitionsOfOneRegion) {
  const Shader shader =
      expect_keeps_meaning(program(two_ifs), [](Shader& s) { return lower_ssa_defs_to_regs(named(s, "t").parent()); });
  EXPECT_EQ(count_registers(shader).registers, 1U);
  EXPECT_EQ(first_of(shader, Op::Register).name(), "t");
}

// The else arm still needs the old value when the then arm writes.
std::string with_register(const std::string& kind) {
  return "%r: u32 = " + kind + R"(
write_register %r, 1u
%bit: u32 = bitwise_and %x, 1u
%odd: bool = iequal %bit, 1u
if %odd { write_register %r, 2u }
%v: u32 = read_register %r
return %v)";
}

TEST(RegisterForm, AUniformRegisterIsOneCell) {
  const Shader own = program(with_register("register"));
  const Shader shared = program(with_register("uniform_register"));
  EXPECT_EQ(verify(own, shared).outcome, Outcome::Different);
  EXPECT_EQ(verify(own, shared, {.subgroup_size = 1}).outcome, Outcome::Same);
}

TEST(RegisterForm, EditingControlFlowDemotesUniformRegisters) {
  Shader shader = program("%r: u32 = uniform_register\nwrite_register %r, 1u\n%v: u32 = read_register %r\nreturn %v");
  track_progress(shader, [&] { named(shader, "v").set_name("w"); });
  EXPECT_EQ(count_registers(shader).uniform_registers, 1U);
  EXPECT_TRUE(inline_functions(shader));
  EXPECT_EQ(count_registers(shader).registers, 1U);
  EXPECT_EQ(count_registers(shader).uniform_registers, 0U);
}

TEST(RegisterForm, TheValidatorRefusesMisuse) {
  const auto fault = [](const std::string& line) -> std::string {
    try {
      function_with("%r: u32 = register\n%s: vec2<u32> = register 4\n" + line + "\nreturn %a");
      return "";
    } catch (const Error& error) {
      return error.message();
    }
  };
  EXPECT_EQ(fault("write_lanes %s, vec2<u32>(1u, 2u), 2, 3, %a"), "");
  EXPECT_THAT(fault("%v: u32 = iadd %r, %a"), HasSubstr("a register is no value"));
  EXPECT_THAT(fault("write_register %r, %r"), HasSubstr("a register is no value"));
  EXPECT_THAT(fault("write_register %a, %b"), HasSubstr("not a register"));
  EXPECT_THAT(fault("%v: f32 = read_register %r"), HasSubstr("type is not the register's"));
  EXPECT_THAT(fault("%v: vec2<u32> = read_register %s, 4"), HasSubstr("past the register's end"));
  EXPECT_THAT(fault("%v: u32 = read_register %r, 0, %a"), HasSubstr("only an array"));
  EXPECT_THAT(fault("%v: vec2<u32> = read_register %s, 0, %c"), HasSubstr("is an integer"));
  EXPECT_THAT(fault("write_lanes %r, %a, 1"), HasSubstr("only a vector"));
  EXPECT_THAT(fault("write_lanes %s, vec2<u32>(1u, 2u), 4"), HasSubstr("out of range"));
  EXPECT_THAT(fault("%t: u32 = register 0"), HasSubstr("at least one element"));
  EXPECT_THAT(fault("%t: sampler = register"), HasSubstr("cannot hold"));
}

const std::string nested_loops = R"(%r: u32 = loop ^outer (%i: u32 = 0u) {
  loop (%j: u32 = %i) {
    %found: bool = iequal %j, %x
    if %found { break ^outer %i }
    %done: bool = ugreater_than %j, 6u
    if %done { break }
    %k: u32 = iadd %j, 2u
    repeat %k
  }
  %last: bool = iequal %i, 3u
  if %last { break 9u }
  %next: u32 = iadd %i, 1u
  repeat %next
}
return %r)";

TEST(RegisterForm, TheWritersOwnFlagsAreNoPhis) {
  const Shader original = program(nested_loops);
  EXPECT_GT(count_op_phis(write_valid(original)), 3U);
  for (const Module& words :
       {write_valid(expect_keeps_meaning(original, from_ssa)), write_spirv(original, {.phis = Phis::None}).value()}) {
    EXPECT_EQ(spirv_val(words), "");
    EXPECT_EQ(count_op_phis(words), 0U);
    EXPECT_EQ(verify(original, read_spirv(words).value()).outcome, Outcome::Same);
  }
}

TEST(RegisterForm, TheWriterCanCloseLoops) {
  const Shader shader = program(R"(%r: u32 = loop (%i: u32 = 0u) {
    %next: u32 = iadd %i, 1u
    %done: bool = ugreater_than %next, 3u
    if %done { break %next }
    repeat %next
  }
  return %r)");
  const Module closed = write_spirv(shader, {.phis = Phis::LoopClosed}).value();
  EXPECT_EQ(spirv_val(closed), "");
  EXPECT_EQ(count_op_phis(write_valid(shader)), 1U);
  EXPECT_EQ(count_op_phis(closed), 2U);
  EXPECT_EQ(verify(shader, read_spirv(closed).value()).outcome, Outcome::Same);
}

}  // namespace
}  // namespace nacre::test
