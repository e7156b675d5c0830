// Views, edits, and the counters that edits raise.
#include <functional>

#include "nacre/control_flow.hpp"
#include "nacre/pass.hpp"
#include "nacre/side_table.hpp"
#include "nacre/text.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

class Edits : public ::testing::Test {
 protected:
  Shader shader = function_with(R"(
  %sum: u32 = iadd %a, %b
  %twice: u32 = imul %sum, 2u
  %p: u32, %q: u32 = if %c {
    %inner: u32 = isub %twice, %sum
    yield %inner, %a
  } else {
    yield %sum, %b
  }
  return %q
)");
  Value get(std::string_view name) const { return named(shader, name); }
  Function f{get("f")};
  Value a = get("a");
  Value b = get("b");
  Inst sum = get("sum");
  Inst twice = get("twice");
  Inst branch = first_of(shader, Op::If);
};

TEST_F(Edits, ViewsDescribeTheCode) {
  EXPECT_EQ(twice.op(), Op::IMul);
  EXPECT_EQ(twice.type(), shader.uint_type());
  EXPECT_EQ(twice.arg(0), sum);
  EXPECT_EQ(twice.arg(1), shader.u32(2));
  EXPECT_EQ(twice.prev(), sum);
  EXPECT_EQ(twice.next(), branch);
  EXPECT_FALSE(sum.prev());
  EXPECT_EQ(get("inner").parent(), branch.first_region());
  EXPECT_EQ(get("inner").function(), f);
  EXPECT_EQ(branch.phi(1), get("q"));
  EXPECT_EQ(get("q").phi_index(), 1U);
  EXPECT_EQ(branch.last_region().last().target(), branch);
  EXPECT_EQ(branch.last_region().last().passed(1), b);
  EXPECT_EQ(scope_of(get("q")), f.body());
  EXPECT_FALSE(sum.is_global());
  EXPECT_TRUE(twice.arg(1).is_global());
}

TEST_F(Edits, WalkGoesInProgramOrder) {
  std::string ops;
  walk(f.body(), [&](Inst inst) { ops.append(name_of(inst.op())) += ' '; });
  EXPECT_EQ(ops, "iadd imul if isub break break return_value ");
}

TEST_F(Edits, ViewsOutliveGrowthAndMoves) {
  for (std::uint32_t i = 0; i < 20000; ++i) shader.u32(i);
  const Shader moved = std::move(shader);
  EXPECT_EQ(&twice.shader(), &moved);
  EXPECT_EQ(twice.arg(0).name(), "sum");
}

TEST_F(Edits, ReplacingReachesEveryUseThroughChains) {
  sum.replace_with(a);
  twice.replace_with(sum);  // which now stands for %a
  EXPECT_TRUE(sum.is_removed());
  EXPECT_EQ(twice.current(), a);
  EXPECT_EQ(body_text(shader), R"(
  %p: u32, %q: u32 = if %c {
    %inner: u32 = isub %a, %a
    yield %inner, %a
  } else {
    yield %a, %b
  }
  return %q
)");
}

TEST_F(Edits, DeadPhisLeaveTheirExits) {
  get("p").erase();
  branch.remove_dead_phis(exits_to(branch));
  EXPECT_EQ(fault_in(shader), "");
  EXPECT_EQ(get("q").phi_index(), 0U);
  EXPECT_THAT(body_text(shader), HasSubstr("yield %a\n  } else {\n    yield %b\n"));
}

TEST_F(Edits, ErasingAConstructErasesWhatItHolds) {
  const Inst inner = get("inner");
  const Value q = get("q");
  branch.erase();
  EXPECT_TRUE(inner.is_removed());
  EXPECT_TRUE(q.is_removed());
}

TEST_F(Edits, OperandsSurviveGrowingAndShrinking) {
  const Inst list = shader.make(Op::CompositeConstruct, {}, {});
  for (std::uint32_t count = 1; count <= 40; ++count) {
    list.add_arg(shader.u32(count));
    for (std::uint32_t i = 0; i < count; ++i) ASSERT_EQ(list.arg(i).bits(), i + 1);
  }
  list.set_args({list.arg(39), list.arg(0)});
  ASSERT_EQ(list.arg_count(), 2U);
  EXPECT_EQ(list.arg(0).bits(), 40U);
  EXPECT_EQ(list.arg(1).bits(), 1U);
}

TEST_F(Edits, ALoopMayEraseAheadAndInsert) {
  std::string seen;
  for (const Inst inst : f.body()) {
    seen.append(name_of(inst.op())) += ' ';
    if (inst != sum) continue;
    twice.replace_with(a);
    shader.make(Op::Not, a.type(), {a}).move_to(Cursor::after(inst));
  }
  EXPECT_EQ(seen, "iadd if return_value ");
}

TEST_F(Edits, MovingAConstructToAnotherFunctionMovesItsContents) {
  const Function main(get("main"));
  branch.move_to(Cursor::at_end(main.body()));
  EXPECT_EQ(get("inner").function(), main);
  EXPECT_EQ(main.body().last().prev(), branch);
}

TEST_F(Edits, NamesAndDecorationsAreIndependent) {
  twice.set_notes(sum.first_note());
  twice.decorate(Decoration::Location, {3});
  twice.decorate(Decoration::Location, {4});
  twice.set_name("other");
  EXPECT_EQ(print_text(twice), "%other: u32 = imul %sum, 2u [Location 4]");
  EXPECT_EQ(print_text(sum), "%sum: u32 = iadd %a, %b");
  twice.remove_decoration(Decoration::Location);
  EXPECT_FALSE(twice.is_decorated());
  EXPECT_EQ(twice.name(), "other");
}

TEST_F(Edits, ACopyKeepsIdsAndSharesNothing) {
  const Shader copy = shader;
  const std::string before = print_text(shader);
  copy.at(sum.id()).replace_with(copy.at(a.id()));
  EXPECT_EQ(print_text(shader), before);
  EXPECT_EQ(copy.at(twice.id()).arg(0).name(), "a");
}

// Each edit is made twice: the first must count, and the second, which changes nothing, must not.
TEST_F(Edits, AnEditCountsExactlyWhenItChangesSomething) {
  const std::pair<const char*, std::function<void()>> edits[] = {
      {"set_arg", [&] { sum.set_arg(0, b); }},
      {"set_args",
       [&] {
         sum.set_args({a, a});
       }},
      {"rewrite",
       [&] {
         sum.rewrite(Op::ISub, {a, a});
       }},
      {"set_type", [&] { sum.set_type(shader.int_type()); }},
      {"set_marks", [&] { sum.set_marks(Mark::RelaxedPrecision); }},
      {"marks of a phi", [&] { a.set_marks(Mark::RelaxedPrecision); }},
      {"set_name", [&] { sum.set_name("total"); }},
      {"decorate", [&] { sum.decorate(Decoration::Location, {1}); }},
      {"remove_decoration", [&] { sum.remove_decoration(Decoration::Location); }},
      {"move_to", [&] { twice.move_to(Cursor::at_start(branch.first_region())); }},
      {"replace_with", [&] { twice.current().replace_with(a); }},
      {"add_capability", [&] { shader.add_capability(Capability::Int64); }},
      {"add_extension", [&] { shader.add_extension("SPV_KHR_non_semantic_info"); }},
      {"set_spirv_version", [&] { shader.set_spirv_version(0x10500); }},
      {"set_generator", [&] { shader.set_generator(7); }},
  };
  for (const auto& [name, edit] : edits) {
    EXPECT_TRUE(track_progress(shader, edit)) << name;
    EXPECT_FALSE(track_progress(shader, edit)) << name;
  }
}

TEST_F(Edits, InterningAndLooseInstructionsAreNoProgress) {
  EXPECT_FALSE(track_progress(shader, [&] {
    shader.constant(shader.vector_type(shader.float_type(16), 3), 0x3c00);
    shader.array_type(shader.int_type(), 4, 16);
    shader.literal(123456);
    shader.make(Op::IAdd, a.type(), {a, b}).set_arg(0, b);
  }));
}

TEST_F(Edits, AssigningAShaderIsProgress) {
  EXPECT_TRUE(track_progress(shader, [&] { shader = function_with(" return %a "); }));
}

TEST(Interning, EqualThingsAreOneNode) {
  const Shader shader;
  const Type f32 = shader.float_type();
  EXPECT_EQ(shader.vector_type(f32, 4), shader.vector_type(shader.float_type(32), 4));
  EXPECT_EQ(shader.vector_type(f32, 1), f32);
  EXPECT_EQ(shader.array_type(f32, 4, 16), shader.array_type(f32, 4, 16));
  EXPECT_EQ(shader.zero(shader.vector_type(f32, 2)),
            shader.composite(shader.vector_type(f32, 2), {shader.f32(0), shader.f32(0)}));
  EXPECT_EQ(shader.constant(shader.uint_type(8), 0x1ff), shader.constant(shader.uint_type(8), 0xff));
}

TEST(Interning, SignsStridesAndBitsTellThingsApart) {
  const Shader shader;
  const Type f32 = shader.float_type();
  EXPECT_NE(shader.u32(1), shader.i32(1));
  EXPECT_NE(shader.f32(0.0F), shader.f32(-0.0F));
  EXPECT_NE(shader.constant(f32, 0x7fc00000), shader.constant(f32, 0x7fc00001));
  EXPECT_NE(shader.array_type(f32, 4, 16), shader.array_type(f32, 4, 4));
  EXPECT_NE(shader.array_type(f32, 4, 16), shader.array_type(f32, 4));
}

TEST(Interning, StructsAndSpecializationConstantsKeepTheirIdentity) {
  const Shader shader = shader_with(R"(
@A = struct { f32 }
@B = struct { f32 }
@x: u32 = spec_constant 1u
@y: u32 = spec_constant 1u)");
  EXPECT_NE(named(shader, "A"), named(shader, "B"));
  EXPECT_NE(named(shader, "x"), named(shader, "y"));
  EXPECT_FALSE(named(shader, "x").is_constant());
}

TEST(Types, AnswerQuestionsAboutTheirParts) {
  const Shader shader = shader_with("@S = struct { m: mat2x3<f16> [Offset 0], rest: array<sampler> [Volatile] }");
  const Type whole(named(shader, "S"));
  const Type matrix = whole.element(0);
  EXPECT_EQ(whole.length(), 2U);
  EXPECT_EQ(whole.member_name(1), "rest");
  EXPECT_EQ(whole.member_decoration(0, Decoration::Offset).literal(2), 0U);
  EXPECT_FALSE(whole.member_decoration(1, Decoration::Offset));
  EXPECT_FALSE(whole.element(2));
  EXPECT_EQ(whole.element(1).length(), 0U);
  EXPECT_EQ(matrix.length(), 2U);
  EXPECT_EQ(matrix.element().lanes(), 3U);
  EXPECT_EQ(matrix.width(), 16U);
  EXPECT_TRUE(whole.holds_handle() && whole.holds_narrow() && whole.holds_volatile());
  EXPECT_FALSE(matrix.holds_handle() || matrix.holds_volatile());
}

TEST(SideTables, StartAtZeroAndFollowTheShader) {
  const Shader shader;
  SideTable<std::uint32_t> dense(shader);
  SparseTable<std::uint32_t> sparse;
  for (std::uint32_t i = 0; i < 1000; i += 2) dense[shader.u32(i)] = sparse[shader.u32(i)] = i + 1;
  for (std::uint32_t i = 0; i < 1000; ++i) {
    ASSERT_EQ(dense.get(shader.u32(i)), i % 2 == 0 ? i + 1 : 0);
    ASSERT_EQ(sparse.get(shader.u32(i)), i % 2 == 0 ? i + 1 : 0);
    ASSERT_EQ(sparse.contains(shader.u32(i)), i % 2 == 0);
  }
}

}  // namespace
}  // namespace nacre::test
