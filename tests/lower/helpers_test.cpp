// What instructions_pass, lower_instructions, the builder and the views promise to a pass's author.
#include <gtest/gtest.h>

#include "nacre/analysis.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/image.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"
#include "nacre/source.hpp"
#include "nacre/text.hpp"
#include "nacre/validate.hpp"

namespace nacre::test {
namespace {

constexpr std::string_view header = "nacre 1\nspirv 1.3\nmemory_model Logical, GLSL450\n\n";

Shader parse(std::string_view code) { return parse_text(std::string(header).append(code)).value(); }

std::string code_of(const Shader& shader) {
  if (const auto fault = validate(shader)) return fault->what();
  return print_text(shader).substr(header.size());
}

Value named(const Shader& shader, std::string_view name) {
  Value found;
  walk(shader, [&](Inst inst) { found = inst.name() == name ? inst : found; });
  return found;
}

constexpr std::string_view nested = R"(fn @f(%x: u32, %c: bool) {
  %a: u32 = not %x
  %b: u32 = not %x
  if %c {
    %d: u32 = not %x
  } else {
    %e: u32 = not %x
  }
  %g: u32 = not %x
  return
})";

// The names that a pass sees, if it does `edit` on meeting %a.
template <class Edit>
std::string visits(Edit&& edit) {
  Shader shader = parse(nested);
  std::string names;
  instructions_pass(shader, [&](Builder& b, Inst inst) {
    if (inst.is(Op::Not)) names += inst.name().empty() ? "?" : inst.name();
    if (!inst.is_removed() && inst.name() == "a") edit(b, inst);
  });
  EXPECT_FALSE(validate(shader));
  return names;
}

TEST(InstructionsPass, VisitsInProgramOrder) {
  EXPECT_EQ(visits([](Builder&, Inst) {}), "abdeg");
}

TEST(InstructionsPass, SkipsWhatTheCallbackMakesAnywhere) {
  EXPECT_EQ(visits([](Builder& b, Inst a) {
              for (const char* name : {"a", "b", "d", "g"}) {
                b.cursor() = Cursor::after(named(a.shader(), name));
                b.alu(Op::Not, {a.arg(0)});
              }
              b.cursor() = Cursor::at_end(a.shader().add_function(a.shader().void_type()).body());
              b.alu(Op::Not, {a.shader().u32(1)});
              b.emit(Op::Return, {}, {});
            }),
            "abdeg");
}

TEST(InstructionsPass, LetsTheCallbackRemoveAnything) {
  EXPECT_EQ(visits([](Builder&, Inst a) { a.next().erase(); }), "adeg");
  EXPECT_EQ(visits([](Builder&, Inst a) { named(a.shader(), "e").erase(); }), "abdg");
  EXPECT_EQ(visits([](Builder&, Inst a) {
              a.next().erase();
              a.next().erase();
              a.erase();
            }),
            "ag");
}

TEST(InstructionsPass, FollowsCodeThatIsWrappedInNewControlFlow) {
  EXPECT_EQ(visits([](Builder& b, Inst a) {
              const Inst end = a.next().next();
              b.if_then(a.shader().boolean(true), [&] { move_range(a, end, b.cursor()); });
            }),
            "abdeg");
}

TEST(InstructionsPass, GoesOnAfterTheConstructAroundItIsErased) {
  Shader shader = parse(nested);
  std::string names;
  instructions_pass(shader, [&](Builder&, Inst inst) {
    names += inst.name();
    if (inst.name() == "d") inst.parent().owner().erase();
  });
  EXPECT_EQ(names, "abdg");
}

struct Counted {
  static constexpr std::string_view name = "counted";
  static constexpr Depends depends = Depends::Code;
  static inline unsigned computed = 0;
  explicit Counted(Function /*function*/) { ++computed; }
  bool operator==(const Counted&) const = default;
};

TEST(InstructionsPass, ReportsEditsAndKeepsTheAnalysesOfOtherFunctions) {
  Shader shader = parse(std::string(nested) + "\nfn @g() {\nreturn\n}");
  const auto recomputed = [&] {
    const unsigned before = Counted::computed;
    for (const Function function : shader.functions()) analysis<Counted>(function);
    return Counted::computed - before;
  };
  EXPECT_EQ(recomputed(), 2U);
  EXPECT_FALSE(instructions_pass(shader, [](Builder&, Inst inst) { inst.set_marks(inst.marks()); }));
  EXPECT_EQ(recomputed(), 0U);
  EXPECT_TRUE(instructions_pass(shader, [](Builder&, Inst inst) {
    if (inst.name() == "e") inst.erase();
  }));
  EXPECT_EQ(recomputed(), 1U);
}

TEST(LowerInstructions, TheReplacementMayUseTheOldResult) {
  Shader shader = parse("fn @f(%x: f32) -> f32 {\n%root: f32 = sqrt %x [NoContraction]\nreturn %root\n}");
  EXPECT_TRUE(lower_instructions(shader, any_of<Op::Sqrt>, [](Builder& b, Inst root) {
    return b.if_else(
        b.alu(Op::IsNan, {root}), [&] { return b.shader().f32(0); }, [&] { return b.fadd(root, root); });
  }));
  EXPECT_EQ(code_of(shader), R"(fn @f(%x: f32) -> f32 {
  %1: f32 = sqrt %x [NoContraction]
  %2: bool = is_nan %1
  %root: f32 = if %2 {
    yield 0.0
  } else {
    %3: f32 = fadd %1, %1 [NoContraction]
    yield %3
  }
  return %root
}
)");
}

TEST(LowerInstructions, RemovesOnlyTheOperandsThatDie) {
  Shader shader = parse(R"(fn @f(%p: ptr<Function, u32>) -> u32 {
    %already_dead: u32 = load %p
    %shared: u32 = load %p
    %watched: u32 = load %p, Volatile
    %own: u32 = load %p
    %sum: u32 = iadd %own, %watched
    %product: u32 = imul %sum, %shared
    store %p, %shared
    return %product
  })");
  EXPECT_TRUE(lower_instructions(shader, any_of<Op::IMul>, [](Builder& b, Inst) { return b.shader().u32(0); }));
  EXPECT_EQ(code_of(shader), R"(fn @f(%p: ptr<Function, u32>) -> u32 {
  %already_dead: u32 = load %p
  %shared: u32 = load %p
  %watched: u32 = load %p, Volatile
  store %p, %shared
  return 0u
}
)");
}

TEST(LowerInstructions, KeepsWhatTheCallbackDeclines) {
  Shader shader = parse(nested);
  EXPECT_FALSE(lower_instructions(shader, any_of<Op::Not>, [](Builder&, Inst) { return Value(); }));
  EXPECT_FALSE(lower_instructions(shader, any_of<Op::Not>, [](Builder&, Inst inst) { return inst; }));
}

TEST(BuilderHelpers, HandOnTheLineAndMakeLoops) {
  Shader shader =
      parse("@file = string \"a.glsl\"\nfn @f(%p: ptr<Function, u32>) {\nstore %p, 4u at line(@file, 7, 1)\nreturn\n}");
  instructions_pass(shader, [](Builder& b, Inst inst) {
    if (!inst.is(Op::Store)) return;
    b.for_range(inst.arg(1), [&](Value index) { b.store(inst.arg(0), index); });
  });
  ASSERT_FALSE(validate(shader));
  unsigned located = 0;
  walk(shader, [&](Inst inst) { located += inst.location() ? 1 : 0; });
  // The old store; the loop, its test, if, two exits, store, step and repeat.
  EXPECT_EQ(located, 9U);
}

TEST(SourceView, ComposesSignsAndSwizzles) {
  const Shader shader = parse(R"(fn @f(%a: vec4<f32>) {
    %turned: vec4<f32> = vector_shuffle %a, %a, 3, 0, 1, 2
    %negated: vec4<f32> = fnegate %turned
    %twice: vec4<f32> = fnegate %negated
    %swallowed: vec4<f32> = fabs %negated
    %sum: vec2<f32> = fadd.sat -|%a.zy|, %a.ww
    return
  })");
  const Value a = Function(shader.section(Section::Functions).first()).body().phi(0);
  EXPECT_EQ(Source::of_lane(named(shader, "negated"), 0), (Source{.base = a, .swizzle = {3}, .negate = true}));
  EXPECT_EQ(Source::of_lane(named(shader, "twice"), 1), (Source{.base = a, .swizzle = {0}}));
  EXPECT_EQ(Source::of_lane(named(shader, "swallowed"), 3), (Source{.base = a, .swizzle = {2}, .abs = true}));
  const Inst add = named(shader, "sum").arg(0);
  EXPECT_TRUE(is_saturated(add));
  EXPECT_EQ(Source::of(add.arg(0)), (Source{.base = a, .lanes = 2, .swizzle = {2, 1}, .negate = true, .abs = true}));
  EXPECT_EQ(Source::of(named(shader, "twice")), Source::plain(named(shader, "twice")));
}

TEST(ModifiersInText, AreSpelledOutWhereOneLineWouldLoseSomething) {
  constexpr std::string_view code = R"(fn @f(%a: vec2<f32>) -> vec2<f32> {
  %1: vec2<f32> = modify %a, 1, 1, 0
  %2: vec2<f32> = fadd %1, %1
  %3: vec2<f32> = saturate %2
  %4: vec2<f32> = fmul.sat -%2, |%3.xx| [NoContraction]
  return %4
}
)";
  EXPECT_EQ(code_of(parse(code)), code);
}

TEST(ModifiersInText, AreRefusedWhereTheyDoNotFit) {
  const auto error = [](const std::string& line) {
    return parse_text(std::string(header) + "fn @f(%a: vec2<f32>, %n: u32) {\n" + line + "\nreturn\n}")
        .error()
        .describe("f");
  };
  EXPECT_EQ(error("%b: f32 = fabs %a.z"),
            "f:6:16: error: %a.z is not defined before this use, and is no swizzle of %a");
  EXPECT_EQ(error("%b: u32 = not -%n"), "f:6:16: error: only floats take negate and abs");
  EXPECT_EQ(error("%b: f32 = fabs |%a.x"), "f:6:21: error: expected '|', found the end of the line");
  EXPECT_EQ(error("%b: u32 = copy_object.sat %n"),
            "f:6:11: error: 'copy_object.sat' is not an instruction that can stand here");
  EXPECT_NE(error("%b: vec8<u32> = modify %n, 0, 0, 0, 0, 0, 0, 0, 0, 0").find("up to four lanes"), std::string::npos);
  EXPECT_TRUE(error("%b: u32 = not.sat %n").starts_with("f:6:1: error: "));
}

TEST(ImageView, FindsAndEditsOperandsWhereverTheyStand) {
  Shader shader = parse(
      R"(fn @f(%t: sampled_image<image<f32, 2D, 1, 1, 0, 1, Unknown>>, %p: vec3<f32>, %x: vec2<f32>, %y: vec2<f32>) {
    %s: f32 = image_sample_dref_explicit_lod %t, %p, 0.5, Grad|MinLod %x %y 2.0
    return
  })");
  const ImageAccess sample(named(shader, "s"));
  EXPECT_TRUE(sample.uses_sampler() && sample.is_arrayed() && sample.position_lanes() == 2 && !sample.lod());
  EXPECT_EQ(sample.depth_reference(), shader.f32(0.5));
  EXPECT_EQ(sample.gradient(1).name(), "y");
  sample.set_operand(ImageOperands::ConstOffset, {shader.zero(shader.vector_type(shader.int_type(), 2))});
  EXPECT_EQ(sample.operand(ImageOperands::MinLod), shader.f32(2));
  sample.remove_operand(ImageOperands::Grad);
  sample.set_operand(ImageOperands::Lod, {shader.f32(1)});
  EXPECT_EQ(print_text(sample),
            "%s: f32 = image_sample_dref_explicit_lod %t, %p, 0.5, Lod|ConstOffset|MinLod 1.0 vec2<i32>(0, 0) 2.0");
}

TEST(PlainTypes, RefuseToRebuildAHugeValue) {
  Shader shader = parse(R"(fn @f(%p: ptr<StorageBuffer, array<u32, 2147483648 [ArrayStride 4]>>) {
    %all: array<u32, 2147483648 [ArrayStride 4]> = load %p
    return
  })");
  shader.set_spirv_version(0x10300);
  const Inst all = named(shader, "all");
  Builder b = Builder::replacing(all);
  EXPECT_THROW(PlainTypes::convert(b, all, PlainTypes().of(all.type())), Error);
}

TEST(PointerView, JoinsChainsAndKeepsNonUniform) {
  Shader shader = parse(R"(fn @f(%p: ptr<Function, array<vec2<f32>, 4>>, %i: u32) {
    %row: ptr<Function, vec2<f32>> = access_chain %p, %i [NonUniform]
    %same: ptr<Function, vec2<f32>> = copy_object %row
    %lane: ptr<Function, f32> = access_chain %same, 1u
    return
  })");
  const PointerPath path(named(shader, "lane"));
  Builder b = Builder::replacing(named(shader, "lane"));
  EXPECT_EQ(print_text(path.follow(b, path.root)), "%1: ptr<Function, f32> = access_chain %p, %i, 1u [NonUniform]");
}

}  // namespace
}  // namespace nacre::test
