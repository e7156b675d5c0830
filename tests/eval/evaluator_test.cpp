// The driver's tests compare ordinary results with a real implementation. These cover what a driver
// cannot show: which results are undefined, rounding modes, and when folding declines.
#include "eval/evaluator.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <random>

#include "eval/constant_folder.hpp"

namespace nacre::eval {
namespace {

class Folding : public ::testing::Test {
 protected:
  Value fold(Op op, Type type, Values args, Mark marks = Mark::None) {
    const Inst inst = shader.make(op, type, args);
    inst.set_marks(marks);
    return ConstantFolder(shader).fold(inst);
  }
  Value fold(Op op, Values args, Mark marks = Mark::None) { return fold(op, args[0].type(), args, marks); }
  Value u(std::uint32_t value) const { return shader.u32(value); }
  Value i(std::int32_t value) const { return shader.i32(value); }
  Value f(float value) const { return shader.f32(value); }
  Value vec(float x, float y) const {
    return shader.composite(shader.vector_type(shader.float_type(), 2), {f(x), f(y)});
  }
  Value mat(Value left, Value right) const {
    return shader.composite(shader.matrix_type(left.type(), 2), {left, right});
  }

  Function add_entry_point() {
    const Function function = shader.add_function(shader.void_type());
    shader.declare(Op::EntryPoint, {}, {shader.literal(ExecutionModel::GLCompute), function, shader.text("main")});
    return function;
  }
  void add_mode(Function function, ExecutionMode mode) {
    shader.declare(Op::ExecutionMode, {}, {function, shader.literal(mode), shader.literal(32)});
  }

  Shader shader;
};

TEST_F(Folding, SignedDivisionTakesTheRightSigns) {
  EXPECT_EQ(fold(Op::SDiv, {i(-7), i(2)}), i(-3));
  EXPECT_EQ(fold(Op::SRem, {i(-7), i(2)}), i(-1));
  EXPECT_EQ(fold(Op::SMod, {i(-7), i(2)}), i(1));
  EXPECT_EQ(fold(Op::SMod, {i(7), i(-2)}), i(-1));
}

TEST_F(Folding, UndefinedResultsAreNotFolded) {
  for (const Op op : {Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod}) EXPECT_FALSE(fold(op, {i(1), i(0)}));
  const Type wide = shader.int_type(64);
  for (const Op op : {Op::SDiv, Op::SRem, Op::SMod})
    EXPECT_FALSE(fold(op, {shader.constant(wide, 1ULL << 63U), shader.constant(wide, ~0ULL)}));
  for (const Op op : {Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic}) {
    EXPECT_TRUE(fold(op, {u(1), u(31)}));
    EXPECT_FALSE(fold(op, {u(1), u(32)}));
  }
  EXPECT_EQ(fold(Op::BitFieldUExtract, {u(5), u(32), u(0)}), u(0));
  EXPECT_FALSE(fold(Op::BitFieldUExtract, {u(5), u(30), u(3)}));
  EXPECT_FALSE(fold(Op::UClamp, {u(1), u(3), u(2)}));
  EXPECT_FALSE(fold(Op::Sqrt, {f(-1)}));
  EXPECT_FALSE(fold(Op::Pow, {f(0), f(0)}));
  EXPECT_FALSE(fold(Op::FMin, {f(NAN), f(1)}));
  EXPECT_EQ(fold(Op::NMin, {f(NAN), f(1)}), f(1));
  EXPECT_FALSE(fold(Op::MatrixInverse, {mat(vec(1, 2), vec(2, 4))}));
  EXPECT_FALSE(fold(Op::VectorExtractDynamic, shader.float_type(), {vec(1, 2), u(2)}));
}

TEST_F(Folding, FloatsBecomeIntegersOnlyInRange) {
  EXPECT_EQ(fold(Op::ConvertFToS, shader.int_type(), {f(-0x1p31F)}), i(INT32_MIN));
  EXPECT_FALSE(fold(Op::ConvertFToS, shader.int_type(), {f(0x1p31F)}));
  EXPECT_EQ(fold(Op::ConvertFToU, shader.uint_type(), {f(-0.5F)}), u(0));
  EXPECT_FALSE(fold(Op::ConvertFToU, shader.uint_type(), {f(-1)}));
  EXPECT_FALSE(fold(Op::ConvertFToU, shader.uint_type(64), {f(0x1p64F)}));
  EXPECT_FALSE(fold(Op::ConvertFToS, shader.int_type(), {f(NAN)}));
}

TEST_F(Folding, ABrokenPromiseNotToWrapIsUndefined) {
  EXPECT_EQ(fold(Op::IAdd, {i(INT32_MAX), i(1)}), i(INT32_MIN));
  EXPECT_FALSE(fold(Op::IAdd, {i(INT32_MAX), i(1)}, Mark::NoSignedWrap));
  EXPECT_EQ(fold(Op::IAdd, {i(-1), i(1)}, Mark::NoSignedWrap), i(0));
  EXPECT_FALSE(fold(Op::ISub, {u(0), u(1)}, Mark::NoUnsignedWrap));
}

TEST_F(Folding, MatricesAreListsOfColumns) {
  const Value m = mat(vec(1, 2), vec(3, 4));
  const Value v = vec(5, 6);
  EXPECT_EQ(fold(Op::MatrixTimesVector, v.type(), {m, v}), vec(23, 34));
  EXPECT_EQ(fold(Op::VectorTimesMatrix, {v, m}), vec(17, 39));
  EXPECT_EQ(fold(Op::MatrixTimesMatrix, {m, mat(v, vec(0, 1))}), mat(vec(23, 34), vec(3, 4)));
  EXPECT_EQ(fold(Op::MatrixTimesScalar, {m, f(2)}), mat(vec(2, 4), vec(6, 8)));
  EXPECT_EQ(fold(Op::Transpose, {m}), mat(vec(1, 3), vec(2, 4)));
  EXPECT_EQ(fold(Op::MatrixInverse, {m}), mat(vec(-2, 1), vec(1.5F, -0.5F)));
}

TEST_F(Folding, NarrowConstantsNeedTheirCapability) {
  const Type half = shader.float_type(16);
  EXPECT_FALSE(fold(Op::FConvert, half, {f(1)}));
  shader.add_capability(Capability::Float16);
  EXPECT_EQ(fold(Op::FConvert, half, {f(1)}), shader.constant(half, 0x3c00));
  EXPECT_FALSE(fold(Op::UConvert, shader.uint_type(16), {u(1)}));
}

TEST_F(Folding, OtherFloatEncodingsAreLeftAlone) {
  shader.add_capability(Capability::Float16);
  const Type bfloat(shader.intern(Op::TypeFloat, {}, {shader.literal(16), shader.literal(0)}));
  EXPECT_FALSE(fold(Op::FConvert, bfloat, {f(1)}));
}

TEST_F(Folding, FollowsTheModesOfOneEntryPoint) {
  EXPECT_EQ(fold(Op::FSub, {f(1), f(0x1p-100F)}), f(1));
  EXPECT_EQ(fold(Op::FMul, {f(0x1p-126F), f(-0.5F)}), f(-0x1p-127F));
  const Function main = add_entry_point();
  add_mode(main, ExecutionMode::RoundingModeRTZ);
  add_mode(main, ExecutionMode::DenormFlushToZero);
  EXPECT_EQ(fold(Op::FSub, {f(1), f(0x1p-100F)}), f(0x1.fffffep-1F));
  EXPECT_EQ(fold(Op::FMul, {f(0x1p-126F), f(-0.5F)}), f(-0.0F));
  add_entry_point();
  EXPECT_FALSE(fold(Op::FSub, {f(1), f(0x1p-100F)}));
  EXPECT_EQ(fold(Op::ISub, {u(3), u(1)}), u(2));
}

TEST_F(Folding, FollowsAConversionsRoundingMode) {
  shader.add_capability(Capability::Float16);
  const Inst convert = shader.make(Op::FConvert, shader.float_type(16), {f(1e9F)});
  EXPECT_EQ(ConstantFolder(shader).fold(convert).bits(), 0x7c00U);
  convert.decorate(Decoration::FPRoundingMode, {static_cast<std::uint32_t>(FPRoundingMode::RTZ)});
  EXPECT_EQ(ConstantFolder(shader).fold(convert).bits(), 0x7bffU);
}

// The sanitizers watch this one: any operation, on operands of any types, reads only what it is given.
TEST_F(Folding, IllTypedOperandsDoNoHarm) {
  std::vector<Type> types = {shader.bool_type(), mat(vec(0, 0), vec(0, 0)).type()};
  for (const std::uint32_t lanes : {1, 2, 3, 4})
    for (const Type scalar : {shader.int_type(8), shader.uint_type(), shader.int_type(64), shader.float_type(16),
                              shader.float_type(), shader.float_type(64)})
      types.push_back(shader.vector_type(scalar, lanes));
  std::mt19937_64 random(1);
  std::size_t evaluated = 0;
  for (unsigned op = 0; op < op_count; ++op) {
    for (int round = 0; round < 400 && has_trait(static_cast<Op>(op), Trait::Pure); ++round) {
      const Type usual = types[random() % types.size()];
      const auto any = [&] { return shader.undef(random() % 3 == 0 ? types[random() % types.size()] : usual); };
      const std::optional<Operation> operation =
          decode(static_cast<Op>(op), any().type(), {any(), any(), any(), any()});
      if (!operation) continue;
      std::array<std::vector<Lane>, max_args> operands;
      std::array<const Lane*, max_args> args = {};
      for (std::uint32_t n = 0; n < operation->arg_count; ++n) {
        const Shape shape = operation->args[n];
        operands[n].resize(shape.lanes());
        for (Lane& lane : operands[n]) lane = random() >> (64U - shape.width) >> random() % shape.width;
        args[n] = operands[n].data();
      }
      std::vector<Lane> result(operation->result.lanes());
      std::array<bool, max_lanes> undefined = {};
      evaluate(*operation, args.data(), result.data(), undefined.data());
      for (const Lane lane : result) ASSERT_LE(std::bit_width(lane), operation->result.width) << name_of(operation->op);
      ++evaluated;
    }
  }
  EXPECT_GT(evaluated, 5000U);
}

// The host's own rounding modes are the oracle.
template <class Float, class Bits>
void expect_rounding_as_host(FPRoundingMode mode, int host_mode) {
  const FloatFormat format = {8 * sizeof(Float), false, mode};
  std::mt19937_64 random(2);
  for (int round = 0; round < 20000; ++round) {
    // Every other pair is close in size, so that a sum keeps digits of both.
    const auto first = static_cast<Bits>(random());
    const auto second = static_cast<Bits>(round % 2 == 0 ? random() : first ^ static_cast<Bits>(random()) >> 6U);
    const volatile auto a = std::bit_cast<Float>(first);
    const volatile auto b = std::bit_cast<Float>(second);
    const volatile std::uint64_t integer = random() >> round % 64;
    std::fesetround(host_mode);
    const volatile Float host[] = {a + b, a * b, a / b, static_cast<Float>(integer)};
    std::fesetround(FE_TONEAREST);
    const double own[] = {format.add(a, b), format.multiply(a, b), format.divide(a, b),
                          format.from_integer(integer, false)};
    for (int n = 0; n < 4; ++n)
      ASSERT_EQ(format.encode(own[n]), format.encode(host[n])) << n << ": " << std::hexfloat << a << ", " << b;
  }
}

TEST(FloatFormat, RoundsAsIeeeDoes) {
  for (const auto& [mode, host_mode] :
       {std::pair(FPRoundingMode::RTE, FE_TONEAREST), std::pair(FPRoundingMode::RTZ, FE_TOWARDZERO),
        std::pair(FPRoundingMode::RTP, FE_UPWARD), std::pair(FPRoundingMode::RTN, FE_DOWNWARD)}) {
    expect_rounding_as_host<float, std::uint32_t>(mode, host_mode);
    expect_rounding_as_host<double, std::uint64_t>(mode, host_mode);
  }
}

TEST(FloatFormat, FusedMultiplyAddRoundsOnce) {
  // The product is a tie between two floats, which an addend too small for a double must break.
  const double a = 1 + 0x1p-12;
  EXPECT_EQ(FloatFormat().fused_multiply_add(a, a, 0x1p-100), 1 + 0x1p-11 + 0x1p-23);
  EXPECT_EQ(FloatFormat().fused_multiply_add(a, a, -0x1p-100), 1 + 0x1p-11);
}

}  // namespace
}  // namespace nacre::eval
