#include "driver/operations.hpp"

#include <bit>

#include "vulkan/driver.hpp"

// The error of a formula in the operands a, b and c, their first lanes x, y and z, and the lane i.
#define NACRE_ERROR_OF(formula)                                                                \
  [](const Sample& sample) -> double {                                                         \
    [[maybe_unused]] const auto [a, b, c, i, result] = sample;                                 \
    [[maybe_unused]] const Rough x = a[0], y = b.empty() ? x : b[0], z = c.empty() ? x : c[0]; \
    return (formula).error;                                                                    \
  }

namespace nacre::test {
namespace {

using enum Op;
using Lanes = std::span<const Rough>;
using Error = double (*)(const Sample&);

void add(std::vector<Operation>& all, const std::string& signature, std::initializer_list<Op> ops,
         Error error = nullptr) {
  for (const Op op : ops) all.push_back({op, signature, error});
}

Rough exact_unless(bool is_open) { return {0, is_open ? unbounded : 0}; }

// A driver may add the products in any order, so each addition is charged for the largest sum.
Rough dot(Lanes a, Lanes b, std::size_t step = 1) {
  Rough sum = a[0].exactly(0);
  Rough largest = sum;
  for (std::size_t i = 0; i < b.size(); ++i) {
    const Rough product = a[i * step] * b[i];
    sum.value += product.value;
    largest = largest + Rough{std::fabs(product.value), product.error, product.is_half};
  }
  sum.error = largest.error + static_cast<double>(b.size()) * largest.ulp();
  return sum;
}

Rough distance(Lanes a, Lanes b) {
  const std::vector<Rough> difference = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return sqrt(dot(difference, difference));
}

Rough smooth_step(Rough low, Rough high, Rough x) {
  const Rough t = saturate((x - low) / (high - low));
  return t * t * (3 - 2 * t);
}

Rough refract(Lanes incident, Lanes normal, Rough eta, std::size_t i) {
  const Rough cosine = dot(normal, incident);
  const Rough k = 1 - eta * eta * (1 - cosine * cosine);
  return k.value + k.error < 0 ? k.exactly(0) : eta * incident[i] - (eta * cosine + sqrt(k)) * normal[i];
}

// Vulkan gives determinants and inverses no precision. These bounds are those of their definitions:
// the sum over permutations of what is left when the rows and columns in the masks are struck out.
Rough minor_of(Lanes matrix, std::size_t struck_rows, std::size_t struck_columns) {
  const auto size = static_cast<std::size_t>(std::sqrt(matrix.size()));
  const auto column = static_cast<std::size_t>(std::countr_one(struck_columns));
  if (column >= size) return matrix[0].exactly(1);
  std::vector<Rough> entries;
  std::vector<Rough> minors;
  for (std::size_t row = 0; row < size; ++row) {
    if ((struck_rows >> row & 1U) != 0) continue;
    entries.push_back(entries.size() % 2 == 0 ? matrix[column * size + row] : -matrix[column * size + row]);
    minors.push_back(minor_of(matrix, struck_rows | 1U << row, struck_columns | 1U << column));
  }
  return dot(entries, minors);
}

Rough inverse(Lanes matrix, std::size_t lane) {
  const auto size = static_cast<std::size_t>(std::sqrt(matrix.size()));
  return minor_of(matrix, 1U << lane / size, 1U << lane % size) / minor_of(matrix, 0, 0);
}

void add_word_operations(std::vector<Operation>& all) {
  add(all, "u = u", {BitReverse, BitCount, FindILsb, FindSMsb, FindUMsb});
  add(all, "u = u u u", {BitFieldSExtract, BitFieldUExtract});
  add(all, "u = u u u u", {BitFieldInsert});
  add(all, "b = b b", {LogicalEqual, LogicalNotEqual, LogicalOr, LogicalAnd});
  add(all, "b = b", {LogicalNot});
  add(all, "b = b*3", {Any, All});
  add(all, "u = u u", {SDot, UDot, SUDot});
  add(all, "u = u u u", {SDotAccSat, UDotAccSat, SUDotAccSat});
  add(all, "f*2 = u", {UnpackHalf2x16});
  const Error division = NACRE_ERROR_OF(result / result.exactly(1));
  add(all, "f*2 = u", {UnpackSnorm2x16, UnpackUnorm2x16}, division);
  add(all, "f*4 = u", {UnpackSnorm4x8, UnpackUnorm4x8}, division);
  add(all, "f64 = u*2", {PackDouble2x32});
}

void add_functions(std::vector<Operation>& all) {
  const std::string unary = "f = f";
  add(all, unary, {Radians, Degrees}, NACRE_ERROR_OF(result.result(result.value, 0, 2)));
  add(all, unary, {Sin, Cos}, NACRE_ERROR_OF(wave(x, result.value)));
  add(all, unary, {Tan}, NACRE_ERROR_OF(wave(x, std::sin(x.value)) / wave(x, std::cos(x.value))));
  add(all, unary, {Asin}, NACRE_ERROR_OF(atan2(x, sqrt(1 - x * x))));
  add(all, unary, {Acos}, NACRE_ERROR_OF(atan2(sqrt(1 - x * x), x)));
  add(all, unary, {Atan}, NACRE_ERROR_OF(atan2(x, x.exactly(1))));
  add(all, unary, {Sinh}, NACRE_ERROR_OF(sinh(x)));
  add(all, unary, {Cosh}, NACRE_ERROR_OF(cosh(x)));
  add(all, unary, {Tanh}, NACRE_ERROR_OF(sinh(x) / cosh(x)));
  add(all, unary, {Asinh}, NACRE_ERROR_OF(log(x + sqrt(1 + x * x))));
  add(all, unary, {Acosh}, NACRE_ERROR_OF(log(x + sqrt(-1 + x * x))));
  add(all, unary, {Atanh}, NACRE_ERROR_OF(0.5 * log((1 + x) / (1 - x))));
  add(all, unary, {Exp}, NACRE_ERROR_OF(exp(x)));
  add(all, unary, {Exp2}, NACRE_ERROR_OF(power_of(2, x)));
  add(all, unary, {Log}, NACRE_ERROR_OF(log(x)));
  add(all, unary, {Log2}, NACRE_ERROR_OF(logarithm(2, x)));
  add(all, "f = f f", {Atan2}, NACRE_ERROR_OF(atan2(x, y)));
  add(all, "f = f f", {Pow}, NACRE_ERROR_OF(power_of(2, y * logarithm(2, x))));
}

void add_geometry(std::vector<Operation>& all) {
  add(all, "f*3 = f*3 f", {VectorTimesScalar});
  add(all, "f*2*3 = f*2*3 f", {MatrixTimesScalar});
  add(all, "f*2*3 = f*2 f*3", {OuterProduct});
  add(all, "f*2*3 = f*3*2", {Transpose});
  add(all, "f = f*4 f*4", {Dot}, NACRE_ERROR_OF(dot(a, b)));
  add(all, "f*3 = f*3*2 f*2", {MatrixTimesVector}, NACRE_ERROR_OF(dot(a.subspan(i), b, 3)));
  add(all, "f*2 = f*3 f*3*2", {VectorTimesMatrix}, NACRE_ERROR_OF(dot(b.subspan(i * 3), a)));
  add(all, "f*3*4 = f*3*2 f*2*4", {MatrixTimesMatrix},
      NACRE_ERROR_OF(dot(a.subspan(i % 3), b.subspan(i / 3 * 2, 2), 3)));
  add(all, "f = f*3", {Length}, NACRE_ERROR_OF(sqrt(dot(a, a))));
  add(all, "f = f*3 f*3", {Distance}, NACRE_ERROR_OF(distance(a, b)));
  add(all, "f*3 = f*3", {Normalize}, NACRE_ERROR_OF(a[i] * inverse_sqrt(dot(a, a))));
  add(all, "f*3 = f*3 f*3", {Cross}, NACRE_ERROR_OF(a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3]));
  add(all, "f*3 = f*3 f*3", {Reflect}, NACRE_ERROR_OF(a[i] - 2 * dot(b, a) * b[i]));
  add(all, "f*3 = f*3 f*3 f", {Refract}, NACRE_ERROR_OF(refract(a, b, z, i)));
  add(all, "f*3 = f*3 f*3 f*3", {FaceForward},
      NACRE_ERROR_OF(exact_unless(!(dot(c, b).error < std::fabs(dot(c, b).value)))));
  add(all, "f*2*2 = f*2*2", {MatrixInverse}, NACRE_ERROR_OF(inverse(a, i)));
  add(all, "f*3*3 = f*3*3", {MatrixInverse}, NACRE_ERROR_OF(inverse(a, i)));
  for (const char* signature : {"f = f*2*2", "f = f*3*3", "f = f*4*4"})
    add(all, signature, {Determinant}, NACRE_ERROR_OF(minor_of(a, 0, 0)));
}

}  // namespace

std::vector<Operation> integer_operations(std::uint32_t width) {
  std::vector<Operation> all;
  add(all, "u = u", {SNegate, Not, SAbs, SSign});
  add(all, "u = u u", {IAdd, ISub, IMul, UDiv, SDiv, UMod, BitwiseAnd, BitwiseOr, BitwiseXor, UMin, UMax, SMin, SMax});
  // Vulkan leaves these undefined for negative operands. lavapipe follows SPIR-V.
  add(all, "i = i i", {SRem, SMod},
      NACRE_ERROR_OF(exact_unless(!driver_info().is_lavapipe && (x.value < 0 || y.value < 0))));
  add(all, "u = u u", {ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic});
  add(all, width == 32 ? "u = u u8" : "u = u u32", {ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic});
  add(all, "u = u u u", {UClamp, SClamp});
  add(all, "b = u u",
      {IEqual, INotEqual, ULessThan, ULessThanEqual, UGreaterThan, UGreaterThanEqual, SLessThan, SLessThanEqual,
       SGreaterThan, SGreaterThanEqual});
  add(all, "u,u = u u", {IAddCarry, ISubBorrow, UMulExtended, SMulExtended});
  add(all, "u*2 = b*2 u*2 u*2", {Select});
  add(all, "u = u*4 u32", {VectorExtractDynamic});
  add(all, "u*3 = u*3 u u32", {VectorInsertDynamic});
  const std::string sum = width == 64 ? "u" : "u32";
  add(all, sum + " = u*3 u*3", {SDot, UDot, SUDot});
  add(all, sum + " = u*3 u*3 " + sum, {SDotAccSat, UDotAccSat, SUDotAccSat});
  for (const std::uint32_t other : {8U, 16U, 32U, 64U}) {
    const std::string bits = std::to_string(other);
    if (other != width) add(all, "u" + bits + " = u", {UConvert, SConvert});
    if (other != 8) add(all, "f" + bits + " = u", {ConvertSToF, ConvertUToF});
    if (other == width * 2) add(all, "u" + bits + "*2 = u*4", {Bitcast});
    if (other * 2 == width) add(all, "u" + bits + "*4 = u*2", {Bitcast});
  }
  if (width == 32) add_word_operations(all);
  return all;
}

std::vector<Operation> float_operations(std::uint32_t width) {
  std::vector<Operation> all;
  add(all, "f = f", {FNegate, FAbs, FSign, RoundEven, Trunc, Floor, Ceil, Fract});
  add(all, "f = f", {Round}, NACRE_ERROR_OF(exact_unless(x.value - std::floor(x.value) == 0.5)));
  add(all, "f = f", {Sqrt}, NACRE_ERROR_OF(sqrt(x)));
  add(all, "f = f", {InverseSqrt}, NACRE_ERROR_OF(inverse_sqrt(x)));
  add(all, "f = f f", {FAdd, FSub, FMul, FMin, FMax, NMin, NMax, Step});
  add(all, "f = f f", {FDiv}, NACRE_ERROR_OF(x / y));
  add(all, "f = f f", {FRem}, NACRE_ERROR_OF(x - y * trunc(x / y)));
  add(all, "f = f f", {FMod}, NACRE_ERROR_OF(x - y * floor(x / y)));
  add(all, "f = f f f", {FClamp, NClamp});
  add(all, "f = f f f", {Fma}, NACRE_ERROR_OF(x * y + z));
  add(all, "f = f f f", {FMix}, NACRE_ERROR_OF(x * (1 - z) + y * z));
  add(all, "f = f f f", {SmoothStep}, NACRE_ERROR_OF(smooth_step(x, y, z)));
  add(all, "f = f i32", {Ldexp});
  add(all, "f,f = f", {ModfStruct});
  add(all, "f,i32 = f", {FrexpStruct});
  add(all, "b = f", {IsNan, IsInf});
  add(all, "b = f f",
      {FOrdEqual, FUnordEqual, FOrdNotEqual, FUnordNotEqual, FOrdLessThan, FUnordLessThan, FOrdGreaterThan,
       FUnordGreaterThan, FOrdLessThanEqual, FUnordLessThanEqual, FOrdGreaterThanEqual, FUnordGreaterThanEqual});
  for (const std::uint32_t other : {8U, 16U, 32U, 64U}) {
    add(all, "u" + std::to_string(other) + " = f", {ConvertFToU, ConvertFToS});
    if (other != 8 && other != width) add(all, "f" + std::to_string(other) + " = f", {FConvert});
  }
  add_geometry(all);
  if (width != 64) add_functions(all);
  if (width == 64) add(all, "u32*2 = f", {UnpackDouble2x32});
  if (width == 32) {
    add(all, "f = f", {QuantizeToF16});
    add(all, "u = f*2", {PackHalf2x16, PackSnorm2x16, PackUnorm2x16});
    add(all, "u = f*4", {PackSnorm4x8, PackUnorm4x8});
  }
  return all;
}

}  // namespace nacre::test
