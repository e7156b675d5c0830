// Making code: the builder, the cloner, and the edits of nacre/control_flow.hpp.
#include "nacre/builder.hpp"

#include "nacre/clone.hpp"
#include "nacre/control_flow.hpp"
#include "nacre/debug_info.hpp"
#include "unit/fixtures.hpp"

namespace nacre::test {
namespace {

TEST(Builder, InfersTypesAndKeepsOrder) {
  const Shader shader = shader_with("fn @g() { return }\nfn @f(%a: u32, %c: bool) -> u32 { return %a }");
  const Inst end = first_of(shader, Op::ReturnValue);
  const Value a = named(shader, "a");
  Builder build(Cursor::before(end));
  const Value pair = build.construct(shader.vector_type(a.type(), 2), {a, shader.u32(1)});
  const Value swapped = build.swizzle(pair, {1, 0});
  build.alu(Op::ULessThan, {pair, swapped});
  const Value chosen = build.select(named(shader, "c"), pair, build.insert(swapped, 0, a));
  const Value cell = build.access(build.variable(shader.array_type(a.type(), 3)), {a});
  build.store(cell, build.swizzle(chosen, {1}));
  build.call(Function(named(shader, "g")), {});
  end.set_arg(0, build.load(cell));
  EXPECT_EQ(body_text(shader), R"(
  %1: vec2<u32> = composite_construct %a, 1u
  %2: vec2<u32> = vector_shuffle %1, %1, 1, 0
  %3: vec2<bool> = uless_than %1, %2
  %4: vec2<u32> = composite_insert %a, %2, 0
  %5: vec2<bool> = composite_construct %c, %c
  %6: vec2<u32> = select %5, %1, %4
  %7: ptr<Function, array<u32, 3>> = variable Function
  %8: ptr<Function, u32> = access_chain %7, %a
  %9: u32 = composite_extract %6, 1
  store %8, %9
  function_call @g
  %10: u32 = load %8
  return %10
)");
  write_valid(shader, "--target-env spv1.3");
}

TEST(Builder, MakesAWholeShaderFromNothing) {
  Shader shader;
  shader.add_capability(Capability::Shader);
  shader.declare(Op::MemoryModel, {}, {shader.literal(0), shader.literal(1)});
  const Function function = shader.add_function(shader.void_type());
  function.set_name("f");
  shader.declare(Op::EntryPoint, {}, {shader.literal(ExecutionModel::Vertex), function, shader.text("main")});

  Builder build(Cursor::at_end(function.body()));
  const Inst loop = build.begin_construct(Op::Loop, {}, 1);
  build.emit(Op::Return, {}, {});
  const Region body = loop.first_region();
  const Value counter = body.add_phi(shader.uint_type(), shader.u32(0));
  build.cursor() = Cursor::at_end(body);
  const Inst test = build.begin_construct(Op::If, {build.alu(Op::IEqual, {counter, shader.u32(4)})}, 2);
  build.exit(body, {build.alu(Op::IAdd, {counter, shader.u32(1)})});
  Builder(Cursor::at_end(test.first_region())).exit(loop);
  Builder(Cursor::at_end(test.last_region())).exit(test);

  EXPECT_EQ(fault_in(shader), "");
  EXPECT_EQ(body_text(shader), R"(
  loop (%1: u32 = 0u) {
    %2: bool = iequal %1, 4u
    if %2 {
      break
    }
    %3: u32 = iadd %1, 1u
    repeat %3
  }
  return
)");
  write_valid(shader);
}

TEST(Builder, HandsOnLocationAndTheMarksThatApply) {
  const Shader shader = shader_with(R"(
@file = string "a.frag"
fn @f(%x: f32) -> f32 {
  %y: f32 = fmul %x, %x [RelaxedPrecision, NoContraction] at line(@file, 7, 3)
  return %y
})");
  const Value x = named(shader, "x");
  Builder build = Builder::replacing(named(shader, "y"));
  const Value sum = build.alu(Op::FAdd, {x, x});
  EXPECT_EQ(sum.marks(), Mark::RelaxedPrecision | Mark::NoContraction);
  EXPECT_EQ(build.alu(Op::IsNan, {x}).marks(), Mark::None);
  EXPECT_EQ(build.emit(Op::ConvertFToS, shader.int_type(), {x}).marks(), Mark::RelaxedPrecision);
  EXPECT_EQ(source_line(sum).file, "a.frag");
  EXPECT_EQ(source_line(sum).line, 7U);
}

TEST(Cloner, CopiesConstructsWithTheirOwnTargetsAndPhis) {
  const Shader shader = function_with(R"(
  %r: u32 = loop (%i: u32 = %a) {
    switch %i {
      case 1u, 2u {
        fallthrough %b
      }
      default (%x: u32 [RelaxedPrecision] = %i) {
        continue %x
      }
    }
    break %i
  } continuing (%j: u32) {
    repeat %j
  }
  return %r
)");
  const Inst loop = first_of(shader, Op::Loop);
  Cloner cloner(shader);
  cloner.map(named(shader, "a"), named(shader, "r"));
  const Inst copy = cloner.clone(loop, Cursor::after(loop));
  EXPECT_EQ(cloner.lookup(loop), copy);
  EXPECT_EQ(cloner.lookup(named(shader, "b")), named(shader, "b"));
  EXPECT_EQ(fault_in(shader), "");
  EXPECT_THAT(body_text(shader), HasSubstr(R"(
  %r.2: u32 = loop (%i.2: u32 = %r) {
    switch %i.2 {
      case 1u, 2u {
        fallthrough %b
      }
      default (%x.2: u32 [RelaxedPrecision] = %i.2) {
        continue %x.2
      }
    }
    break %i.2
  } continuing (%j.2: u32) {
    repeat %j.2
  }
  return %r
)"));
}

TEST(Cloner, ASecondCopyUsesItsOwnValuesAndFollowsReplacements) {
  const Shader shader = function_with("%x: u32 = not %a\n %y: u32 = not %x\n return %y");
  const Inst x = named(shader, "x");
  const Inst y = named(shader, "y");
  const Cursor end = Cursor::at_end(x.parent());
  Cloner cloner(shader);
  cloner.clone(x, end);
  const Inst second = cloner.clone(x, end);
  EXPECT_EQ(cloner.clone(y, end).arg(0), second);
  second.replace_with(shader.u32(5));
  EXPECT_EQ(cloner.lookup(x), shader.u32(5));
}

TEST(ControlFlow, MergingAContinuingRegionGathersItsContinues) {
  const Shader shader = function_with(R"(
  loop (%i: u32 = 0u) {
    if %c {
      continue %a
    }
    continue %i
  } continuing (%j: u32) {
    repeat %j
  }
  unreachable
)");
  const Inst loop = first_of(shader, Op::Loop);
  const std::vector<Inst> continues = exits_to(continuing_of(loop));
  ASSERT_EQ(continues.size(), 2U);
  merge_continuing_into_body(loop, continues);
  EXPECT_EQ(fault_in(shader), "");
  EXPECT_EQ(body_text(shader), R"(
  loop (%i: u32 = 0u) {
    %1: u32 = block {
      if %c {
        break %a
      }
      yield %i
    }
    repeat %1
  }
  unreachable
)");
}

}  // namespace
}  // namespace nacre::test
