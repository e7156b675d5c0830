#include "nacre/divergence.hpp"
#include "nacre/liveness.hpp"
#include "nacre/pressure.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

class RegisterAnalyses : public ::testing::Test {
 protected:
  // %u is uniform and %d divergent, and so are the booleans %uc and %dc.
  void parse(const std::string& body) {
    shader = shader_with(R"(
@Block = struct [Block] {
  u32 [Offset 0]
}
@push: ptr<PushConstant, @Block> = variable PushConstant
@lane: ptr<Input, u32> = variable Input [BuiltIn LocalInvocationIndex]
@group: ptr<Input, vec3<u32>> = variable Input [BuiltIn WorkgroupId]
@own: ptr<Private, u32> = variable Private
fn @f() -> u32 {
  %address: ptr<PushConstant, u32> = access_chain @push, 0
  %u: u32 = load %address
  %d: u32 = load @lane
  %uc: bool = iequal %u, 0u
  %dc: bool = iequal %d, 0u
)" + body + "\n}\n");
  }
  Value at(std::string_view name) const { return named(shader, name); }
  Function function() const { return Function(at("f")); }

  /// Those of `names` that are divergent.
  std::string divergent(std::initializer_list<std::string_view> names) const {
    std::string found;
    for (const std::string_view name : names)
      if (analysis<Divergence>(function()).is_divergent(at(name))) found.append(found.empty() ? "" : " ").append(name);
    return found;
  }

  Shader shader;
};

TEST_F(RegisterAnalyses, DominanceIsNesting) {
  parse(R"(%r: u32 = loop (%i: u32 = 0u) {
    if %uc { %a: u32 = iadd %u, 1u } else { %b: u32 = iadd %u, 2u }
    %c: u32 = iadd %i, 3u
    continue
  } continuing {
    %e: u32 = iadd %i, 1u
    if %dc { break %e }
    repeat %e
  }
  %z: u32 = iadd %r, 1u
  return %z)");
  const auto dominates = [&](auto a, auto b) { return analysis<Dominance>(function()).dominates(at(a), at(b)); };
  EXPECT_TRUE(dominates("u", "a") && dominates("i", "e") && dominates("r", "z") && dominates("a", "a"));
  EXPECT_TRUE(dominates("lane", "u"));
  EXPECT_FALSE(dominates("a", "b") || dominates("a", "c") || dominates("c", "e") || dominates("i", "z"));
  EXPECT_FALSE(dominates("r", "e") || dominates("d", "u"));
}

TEST_F(RegisterAnalyses, ALastUseByTheOtherDefinitionDoesNotInterfere) {
  parse("%a: u32 = iadd %u, 1u\n%b: u32 = iadd %a, 1u\n%c: u32 = iadd %b, 1u\n%z: u32 = iadd %b, %c\nreturn %z");
  EXPECT_FALSE(interfere(at("a"), at("b")));
  EXPECT_TRUE(interfere(at("b"), at("c")));
  EXPECT_TRUE(interfere(at("c"), at("b")));
  EXPECT_FALSE(interfere(at("c"), at("c")));
  EXPECT_FALSE(interfere(at("c"), shader.u32(1)));
}

TEST_F(RegisterAnalyses, AValueIsLiveAroundALoopButNotInTheOtherArm) {
  parse(R"(%a: u32 = iadd %u, 1u
  %x: u32 = if %dc { %t: u32 = iadd %d, 1u
    yield %t } else { yield %a }
  %r: u32 = loop (%i: u32 = 0u, %j: u32 = 0u) {
    %k: u32 = iadd %i, %x
    if %uc { break %j }
    repeat %k, %k
  }
  return %r)");
  EXPECT_FALSE(interfere(at("a"), at("t")));
  EXPECT_TRUE(interfere(at("x"), at("k")));
  EXPECT_TRUE(interfere(at("i"), at("j")));
  EXPECT_FALSE(interfere(at("i"), at("k")));
  EXPECT_FALSE(interfere(at("x"), at("r")));
}

TEST_F(RegisterAnalyses, AreCachedUntilAnEdit) {
  parse("%a: u32 = iadd %u, 1u\n%b: u32 = iadd %u, 2u\n%z: u32 = iadd %b, %b\nreturn %z");
  const Liveness* first = &analysis<Liveness>(function());
  EXPECT_FALSE(interfere(at("a"), at("b")));
  EXPECT_EQ(&analysis<Liveness>(function()), first);
  EXPECT_EQ(divergent({"z"}), "");
  at("z").set_args({at("a"), at("d")});
  EXPECT_TRUE(interfere(at("a"), at("b")));
  EXPECT_EQ(divergent({"z"}), "z");
  EXPECT_EQ(find_stale_analysis(shader), "");
}

TEST_F(RegisterAnalyses, DivergenceComesFromInputsAndOwnMemory) {
  parse(R"(%g: vec3<u32> = load @group
  %p: u32 = load @own
  %sum: u32 = iadd %u, %d
  %first: u32 = group_non_uniform_broadcast_first 3u, %d
  %all: u32 = group_non_uniform_iadd 3u, Reduce, %d
  %scan: u32 = group_non_uniform_iadd 3u, InclusiveScan, %u
  return %u)");
  EXPECT_EQ(divergent({"u", "d", "g", "p", "sum", "first", "all", "scan"}), "d p sum scan");
}

TEST_F(RegisterAnalyses, APhiIsDivergentWhereLanesArriveApart) {
  parse(R"(%a: u32 = if %uc { yield 1u } else { yield %u }
  %b: u32 = if %dc { %inner: u32 = if %uc { yield 1u } else { yield 2u }
    yield %inner } else { yield %u }
  %c: u32 = block ^outer {
    block ^inner { if %dc { break ^inner }
      break ^outer 1u }
    yield 2u
  }
  return %u)");
  EXPECT_EQ(divergent({"a", "inner", "b", "c"}), "b c");
}

TEST_F(RegisterAnalyses, AUniformCounterIsDivergentAfterADivergentExit) {
  parse(R"(%a: u32 = loop (%i: u32 = 0u) {
    %stop: bool = iequal %i, %d
    if %stop { break %i }
    %next: u32 = iadd %i, 1u
    repeat %next
  }
  %b: u32 = loop (%j: u32 = 0u) {
    %done: bool = iequal %j, %u
    if %done { break %j }
    if %dc { continue 1u }
    continue 2u
  } continuing (%step: u32) {
    %after: u32 = iadd %j, 1u
    repeat %after
  }
  return %u)");
  EXPECT_EQ(divergent({"i", "next", "a", "j", "after", "step", "b"}), "a step");
}

// The uniform exit comes first in the text, but may be taken after some lanes have left by the other.
TEST_F(RegisterAnalyses, AnExitInALoopIsDivergentAfterALaterOne) {
  parse(R"(%a: u32 = block ^outer {
    block ^inner {
      loop {
        if %uc { break ^outer 1u }
        if %dc { break ^inner }
        repeat
      }
      unreachable
    }
    yield 2u
  }
  %b: u32 = loop (%i: u32 = 0u) {
    if %dc { repeat %i }
    break %u
  }
  return %u)");
  EXPECT_EQ(divergent({"a", "b"}), "a b");
}

TEST_F(RegisterAnalyses, DivergenceGoesRoundALoop) {
  parse(R"(%r: u32 = loop (%a: u32 = 0u, %b: u32 = 0u, %c: u32 = 0u, %k: u32 = 0u) {
    %stop: bool = iequal %a, 9u
    if %stop { break %k }
    repeat %b, %c, %d, %u
  }
  return %r)");
  EXPECT_EQ(divergent({"a", "b", "c", "k", "r"}), "a b c r");
}

TEST_F(RegisterAnalyses, PressureCountsWords) {
  parse(R"(%v: vec4<u32> = composite_construct %d, %d, %d, %d
  %w: vec2<u32> = composite_construct %u, %u
  %x: u32 = composite_extract %w, 1
  %y: u32 = composite_extract %v, 2
  %z: u32 = iadd %x, %y
  return %z)");
  const RegisterPressure& pressure = analysis<RegisterPressure>(function());
  EXPECT_EQ(pressure.peak, 6U);
  EXPECT_EQ(pressure.uniform_peak, 2U);
  EXPECT_EQ(pressure.divergent_peak, 4U);
}

}  // namespace
}  // namespace nacre::test
