// What the traps' headers say of the code after -O, which running it on a processor would not show.
// The tests read the SPIR-V that -O wrote, and need no driver.
#include <gtest/gtest.h>

#include <set>
#include <spirv/unified1/spirv.hpp11>

#include "driver/optimized.hpp"
#include "driver/outline.hpp"
#include "driver/traps.hpp"
#include "nacre/memory.hpp"
#include "vulkan/reflection.hpp"

namespace nacre::test {
namespace {

const std::vector<std::string> with_kill = {"--target-env", "vulkan1.1"};

Shader optimized_trap(const std::string& name, const std::vector<std::string>& flags = {}) {
  return read_spirv(optimized(compile_trap(name, flags))).value();
}

bool accesses(Inst inst, const std::string& place) {
  return inst.is(Op::Load, Op::Store) && place_of(inst.arg(0)).starts_with(place);
}

std::vector<Inst> find_all(const Shader& shader, Op op) {
  std::vector<Inst> found;
  walk(shader, [&](Inst inst) {
    if (inst.is(op)) found.push_back(inst);
  });
  return found;
}

Type block_named(const Shader& shader, const std::string& name) {
  for (const Value global : shader.globals())
    if (global.is(Op::TypeStruct) && global.name() == name) return Type(global);
  throw std::runtime_error("no struct is called " + name);
}

class AnyTrap : public ::testing::TestWithParam<std::string> {};

TEST_P(AnyTrap, IsValidAfterOptimizing) {
  for (const std::vector<std::string>& flags :
       {std::vector<std::string>{},
        {"--target-env", GetParam().ends_with(".rgen") ? "vulkan1.2" : "vulkan1.1", "-g"}}) {
    Shader shader = read_spirv(compile_trap(GetParam(), flags)).value();
    optimization_pipeline().run(shader, {.check = true, .observers = {}}).value();
    EXPECT_EQ(spirv_val(write_spirv(shader).value()), "");
  }
}

INSTANTIATE_TEST_SUITE_P(, AnyTrap, ::testing::ValuesIn(trap_names()), trap_test_name);

TEST(TrapCode, AtomicsAndVolatileAccessesStayInOrder) {
  const Shader shader = optimized_trap("atomic_volatile.comp");
  EXPECT_EQ(outline(shader, [](Inst inst) { return inst.is(Op::AtomicIAdd) || accesses(inst, "Data[0]"); }),
            "atomic_iadd; atomic_iadd; atomic_iadd; load Data[0]; load Data[0]; store Data[0]; store Data[0]");
  EXPECT_TRUE(block_named(shader, "Data").member_decoration(0, Decoration::Volatile));
}

TEST(TrapCode, SharedAccessesStayBetweenTheirBarriers) {
  EXPECT_EQ(outline(optimized_trap("barrier_shared_load.comp"),
                    [](Inst inst) { return inst.is(Op::ControlBarrier) || accesses(inst, "slot"); }),
            "store slot[?]; control_barrier; load slot[?]; control_barrier; store slot[?]; control_barrier; "
            "store slot[?]; control_barrier; load slot[?]");
}

std::string layout_of(Type type) {
  if (type.is_array())
    return layout_of(type.element()) + "[" + std::to_string(type.length()) + " by " +
           std::to_string(decoration_of(type, Decoration::ArrayStride).value_or(0)) + "]";
  if (!type.is_struct()) return std::to_string(type.length());
  std::string text = "{";
  for (std::uint32_t i = 0; i < type.length(); ++i) {
    text +=
        " " + std::to_string(decoration_of(type, i, Decoration::Offset).value_or(1)) + ":" + layout_of(type.element(i));
    if (const auto stride = decoration_of(type, i, Decoration::MatrixStride))
      text += (decoration_of(type, i, Decoration::RowMajor) ? " rows by " : " columns by ") + std::to_string(*stride);
  }
  return text + " }";
}

TEST(TrapCode, ABlockKeepsItsLayout) {
  const Shader shader = optimized_trap("block_layout.comp");
  EXPECT_EQ(layout_of(block_named(shader, "Data")),
            "{ 0:0 16:{ 0:0 4:0[2 by 4] } 32:{ 0:2 rows by 8 } 48:{ 0:2 columns by 8 } 64:3 76:0 80:0[4 by 4] "
            "256:0[0 by 4] }");
  EXPECT_EQ(find_all(shader, Op::ArrayLength).at(0).literal(1), 7U);
}

TEST(TrapCode, BuffersStayAliased) {
  const Shader shader = optimized_trap("buffer_alias.spvasm");
  int aliased = 0;
  for (const Value global : shader.globals()) aliased += global.decoration(Decoration::Aliased) ? 1 : 0;
  EXPECT_EQ(aliased, 2);
}

TEST(TrapCode, QueriesAndStoresStayOnTheirSidesOfDemote) {
  EXPECT_EQ(outline(optimized_trap("demote_helper.frag"),
                    [](Inst inst) {
                      return inst.is(Op::IsHelperInvocationEXT, Op::DemoteToHelperInvocation, Op::Kill,
                                     Op::TerminateInvocation, Op::DPdx) ||
                             accesses(inst, "Data");
                    }),
            "is_helper_invocation_ext; store Data[0][?]; if { demote_to_helper_invocation }; "
            "is_helper_invocation_ext; store Data[0][?]; dpdx; dpdx; dpdx");
}

TEST(TrapCode, DerivativesStayAheadOfTheDiscard) {
  EXPECT_EQ(outline(optimized_trap("derivative_sink.frag", with_kill),
                    [](Inst inst) { return inst.has(Trait::Derivatives) || inst.is(Op::Kill); }),
            "image_sample_implicit_lod; fwidth; if { kill }");
}

TEST(TrapCode, AnInvariantPositionIsComputedOneWay) {
  const Shader plain = optimized_trap("invariant_position.vert");
  const Shader extra = optimized_trap("invariant_position.vert", {"-DEXTRA"});
  for (const Shader* shader : {&plain, &extra}) {
    EXPECT_TRUE(block_named(*shader, "gl_PerVertex").member_decoration(0, Decoration::Invariant));
    EXPECT_EQ(expression(stored_in(*shader, "gl_PerVertex[0]")),
              "matrix_times_vector(Camera[0], fadd(fmul(Camera[1], position), fmul(Camera[2], position)))");
  }
}

TEST(TrapCode, BothDiscardsRemain) {
  const Shader shader = optimized_trap("kill_in_continue.frag", with_kill);
  EXPECT_GE(find_all(shader, Op::Kill).size(), 2U);
}

TEST(TrapCode, MarkedAccessesStayNonUniform) {
  const Shader shader = optimized_trap("nonuniform_index.frag");
  const Value texture = find_all(shader, Op::ImageSampleExplicitLod).at(0).arg(0);
  EXPECT_TRUE(texture.has(Mark::NonUniform));
  int marked = 0;
  for (const Inst load : find_all(shader, Op::Load)) {
    if (!accesses(load, "textures") && !accesses(load, "tints")) continue;
    EXPECT_TRUE(load.arg(0).has(Mark::NonUniform)) << place_of(load.arg(0));
    ++marked;
  }
  EXPECT_EQ(marked, 2);
}

TEST(TrapCode, PreciseOperationsStayAsWritten) {
  const Shader shader = optimized_trap("precise_float.comp");
  const std::string x = "Data[0][0]";
  const std::string y = "Data[0][1]";
  const std::string scaled = "fmul!(4096, " + x + ")";
  const std::string product = "fmul!(" + x + ", " + y + ")";
  const auto result = [&](int word) { return expression(stored_in(shader, "Data[0][" + std::to_string(word) + "]")); };
  EXPECT_EQ(result(64), "fsub!(fadd!(12582912, " + x + "), 12582912)");
  EXPECT_EQ(result(65), "fsub!(" + y + ", fsub!(fadd!(" + y + ", " + scaled + "), " + scaled + "))");
  EXPECT_EQ(result(66), "fsub!(" + product + ", " + product + ")");
  EXPECT_EQ(result(67), "fadd!(" + product + ", fmul!(" + x + ", Data[0][2]))");
}

TEST(TrapCode, EachTraceReadsAndWritesThePayload) {
  EXPECT_EQ(outline(optimized_trap("ray_payload.rgen"),
                    [](Inst inst) { return inst.is(Op::TraceRayKHR) || accesses(inst, "payload"); }),
            "store payload; trace_ray_khr; load payload; store payload; trace_ray_khr; load payload");
}

TEST(TrapCode, RelaxedPrecisionStaysWhereItWas) {
  const Module words = optimized(compile_trap("relaxed_precision.frag"));
  const Shader shader = read_spirv(words).value();
  const std::string cube = "fmul(fmul(wide, wide), wide)";
  EXPECT_EQ(expression(stored_in(shader, "exact")), "fmul(" + cube + ", " + cube + ")");
  for (const Inst load : find_all(shader, Op::Load))
    EXPECT_FALSE(accesses(load, "wide") && load.has(Mark::RelaxedPrecision));

  const std::string additions =
      outline(shader, [](Inst inst) { return inst.is(Op::FAdd) && inst.has(Mark::RelaxedPrecision); });
  EXPECT_TRUE(additions == "loop { fadd }" || additions == "fadd; fadd; fadd; fadd") << additions;
  std::istringstream lines(disassemble(words));
  std::set<std::string> decorations;
  for (std::string line; std::getline(lines, line);)
    EXPECT_TRUE(!line.ends_with("RelaxedPrecision") || decorations.insert(line).second) << line;
}

TEST(TrapCode, ASampledImageIsMadeInTheBlockThatUsesIt) {
  const Module words = optimized(compile_trap("sampled_image_block.frag"));
  std::set<std::uint32_t> handle_types;
  std::set<std::uint32_t> made_here;
  int samples = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    switch (static_cast<spv::Op>(words[at] & spv::OpCodeMask)) {
      case spv::Op::OpTypeImage:
      case spv::Op::OpTypeSampler:
      case spv::Op::OpTypeSampledImage:
      case spv::Op::OpTypePointer: handle_types.insert(words[at + 1]); break;
      case spv::Op::OpPhi:
      case spv::Op::OpSelect: EXPECT_FALSE(handle_types.contains(words[at + 1])); break;
      case spv::Op::OpLabel: made_here.clear(); break;
      case spv::Op::OpSampledImage: made_here.insert(words[at + 2]); break;
      case spv::Op::OpImageSampleExplicitLod: samples += made_here.contains(words[at + 3]) ? 1 : 0; break;
      default: break;
    }
  }
  EXPECT_EQ(samples, 4);
}

TEST(TrapCode, SubgroupOperationsStayUnderTheirControlFlow) {
  EXPECT_EQ(outline(optimized_trap("subgroup_divergence.comp"),
                    [](Inst inst) { return inst.is(Op::GroupNonUniformIAdd, Op::GroupNonUniformBallot); }),
            "group_non_uniform_iadd; if { group_non_uniform_iadd } { group_non_uniform_iadd }; "
            "loop { group_non_uniform_ballot; if { group_non_uniform_iadd } }");
}

TEST(TrapCode, PatchOutputsGoThroughMemory) {
  EXPECT_EQ(outline(optimized_trap("tess_shared_outputs.tesc"),
                    [](Inst inst) {
                      return inst.is(Op::ControlBarrier) || accesses(inst, "level") || accesses(inst, "peak");
                    }),
            "store level[?]; if { store peak }; control_barrier; load level[?]; load peak; control_barrier; "
            "store level[?]");
}

}  // namespace
}  // namespace nacre::test
