// Exits that the IR allows and SPIR-V does not. Each is written, read again, and run against the original.
#include "nacre/spirv.hpp"
#include "nacre/text.hpp"
#include "nacre/verify.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

// The four invocations try each pair of conditions.
constexpr std::string_view caller = R"(nacre 1
spirv 1.3
capability Shader
memory_model Logical, GLSL450
entry_point GLCompute, @main, "main", @index
execution_mode @main, LocalSize 4 1 1
@Data = struct [Block] { array<u32, 4 [ArrayStride 4]> [Offset 0] }
@data: ptr<StorageBuffer, @Data> = variable StorageBuffer [DescriptorSet 0, Binding 0]
@index: ptr<Input, u32> = variable Input [BuiltIn LocalInvocationIndex]
fn @main() {
  %index: u32 = load @index
  %low: u32 = bitwise_and %index, 1u
  %c: bool = iequal %low, 1u
  %d: bool = ugreater_than %index, 1u
  %cell: ptr<StorageBuffer, u32> = access_chain @data, 0, %index
  %a: u32 = load %cell
  %result: u32 = function_call @f, %a, %c, %d
  store %cell, %result
  return
}
fn @f(%a: u32, %c: bool, %d: bool) -> u32 {)";

/// How many boolean phis the written module has.
std::size_t flags_needed(std::string_view body) {
  const Shader shader = parse_text(std::string(caller).append(body) + "\n}").value();
  const std::string before = print_text(shader);
  const Module words = write_valid(shader);
  EXPECT_EQ(print_text(shader), before);
  const Verdict verdict = verify(shader, read_spirv(words).value(), {.seeds = 4});
  EXPECT_EQ(verdict.outcome, Outcome::Same) << verdict.describe();
  return count_of(disassemble(words), "OpPhi %bool");
}

TEST(Writer, AddsNoFlagWhereSpirvAllowsTheExit) {
  EXPECT_EQ(flags_needed(R"(
    %r: u32 = loop ^out (%i: u32 = 0u) {
      %s: u32 = switch %i {
        case 2u { break ^out %a }
        default {
          if %c { if %d { break 2u } }
          break 1u
        }
      }
      %next: u32 = iadd %i, %s
      if %d { break %next }
      repeat %next
    }
    return %r)"),
            0U);
}

TEST(Writer, LeavesASwitchFromALoopInsideIt) {
  EXPECT_EQ(flags_needed(R"(
    %r: u32 = switch ^out 0u {
      default {
        %l: u32 = loop (%i: u32 = 0u) {
          if %c { break ^out %a }
          %done: bool = iequal %i, 3u
          if %done { break %i }
          %next: u32 = iadd %i, 1u
          repeat %next
        }
        %sum: u32 = iadd %l, %a
        break %sum
      }
    }
    return %r)"),
            1U);
}

TEST(Writer, LeavesABlockFromASwitchInsideIt) {
  EXPECT_EQ(flags_needed(R"(
    %r: u32 = block ^out {
      %n: u32 = select %c, 1u, 2u
      %s: u32 = switch %n {
        case 1u {
          if %d { break ^out 10u }
          break 20u
        }
        default { break %a }
      }
      %more: u32 = iadd %s, 1u
      yield %more
    }
    return %r)"),
            1U);
}

TEST(Writer, LeavesAnOuterIfFromDeepInside) {
  EXPECT_LE(flags_needed(R"(
    %r: u32 = if ^out %c {
      %x: u32 = if %d {
        %odd: u32 = bitwise_and %a, 1u
        %is_odd: bool = iequal %odd, 1u
        if %is_odd { break ^out 10u }
        yield 20u
      } else {
        yield 30u
      }
      %more: u32 = iadd %x, 1u
      yield %more
    } else {
      yield %a
    }
    return %r)"),
            1U);
}

TEST(Writer, FallsThroughFromANestedIf) {
  EXPECT_EQ(flags_needed(R"(
    %r: u32 = switch 1u {
      case 1u {
        if %c {
          %x: u32 = not %a
          if %d { fallthrough %x }
        }
        break 10u
      }
      default (%y: u32 = 0u) {
        %more: u32 = iadd %y, 1u
        break %more
      }
    }
    return %r)"),
            1U);
}

TEST(Writer, ContinuesAndLeavesAnOuterLoopFromAnInnerOne) {
  EXPECT_EQ(flags_needed(R"(
    %r: u32 = loop ^outer (%i: u32 = 0u, %sum: u32 = %a) {
      %done: bool = iequal %i, 3u
      if %done { break %sum }
      %inner: u32 = loop {
        if %c { continue ^outer 5u }
        if %d { break ^outer 7u }
        break 11u
      }
      %twice: u32 = imul %inner, 2u
      continue %twice
    } continuing (%term: u32) {
      %next: u32 = iadd %i, 1u
      %total: u32 = iadd %sum, %term
      repeat %next, %total
    }
    return %r)"),
            2U);
}

TEST(Writer, GivesALoopOneBackEdge) {
  EXPECT_EQ(flags_needed(R"(
    %r: u32 = loop (%i: u32 = 0u) {
      %done: bool = ugreater_than %i, 10u
      if %done { break %i }
      if %c {
        %far: u32 = iadd %i, 7u
        repeat %far
      }
      %near: u32 = iadd %i, 1u
      repeat %near
    }
    return %r)"),
            0U);
}

TEST(Writer, MovesAnEarlyExitOutOfAContinuingRegion) {
  EXPECT_EQ(flags_needed(R"(
    loop (%i: u32 = 0u) {
      %done: bool = iequal %i, 3u
      if %done { break }
      continue
    } continuing {
      if %c { return %i }
      %next: u32 = iadd %i, 1u
      repeat %next
    }
    return %a)"),
            0U);
}

TEST(Writer, StartsAVariableInALoopAfreshEachTime) {
  EXPECT_EQ(flags_needed(R"(
    loop (%i: u32 = 0u) {
      %cell: ptr<Function, u32> = variable Function, 5u
      %old: u32 = load %cell
      store %cell, %a
      %done: bool = iequal %i, 2u
      if %done { return %old }
      %next: u32 = iadd %i, 1u
      repeat %next
    }
    unreachable)"),
            0U);
}

TEST(Writer, GivesANegativeIndexAnUnsignedType) {
  const std::string text = disassemble(write_valid(shader_with(R"(fn @f(%c: bool) -> i32 {
    %table: ptr<Function, array<vec2<i32>, 4>> = variable Function
    if %c {
      %before: ptr<Function, i32> = access_chain %table, -1, -2
      store %before, -1
    }
    return 0
  })")));
  EXPECT_THAT(text, HasSubstr("%table %uint_4294967295 %uint_4294967294"));
  EXPECT_THAT(text, HasSubstr("OpStore %before %int_n1"));
}

}  // namespace
}  // namespace nacre::test
