// Geometry, matrices and packing. Sums run from the first lane to the last, rounding at each step.
#include <algorithm>

#include "eval/operations.hpp"
#include "support/bits.hpp"

namespace nacre::eval {
namespace {

// A view of a float operand. A row of a matrix is one whose lanes are a column apart.
class Reals {
 public:
  Reals(const Lane* lanes, const FloatFormat& format, std::uint32_t step = 1)
      : lanes_(lanes), format_(format), step_(step) {}
  Real operator[](std::size_t index) const { return {format_.decode(lanes_[index * step_]), format_}; }
  Reals from(std::size_t first, std::uint32_t step = 1) const { return {lanes_ + first, format_, step}; }

 private:
  const Lane* lanes_;
  const FloatFormat& format_;
  std::uint32_t step_;
};

Real dot(Reals a, Reals b, std::uint32_t count) {
  Real sum = a[0] * b[0];
  for (std::uint32_t i = 1; i < count; ++i) sum = sum + a[i] * b[i];
  return sum;
}

Real root(Real x) { return x.like(std::sqrt(x.value())); }

Real length(Reals a, std::uint32_t count) {
  return count == 1 ? a[0].like(std::fabs(a[0].value())) : root(dot(a, a, count));
}

// The determinant of what is left of a matrix when only the rows and columns in the masks stay.
Real minor_of(Reals matrix, std::uint32_t size, std::uint32_t rows, std::uint32_t columns) {
  const Reals column = matrix.from(std::size_t{size} * static_cast<std::uint32_t>(std::countr_zero(columns)));
  if (std::has_single_bit(rows)) return column[static_cast<std::size_t>(std::countr_zero(rows))];
  Real sum;
  for (std::uint32_t row = 0, terms = 0; row < size; ++row) {
    if ((rows >> row & 1U) == 0) continue;
    const Real term = column[row] * minor_of(matrix, size, rows & ~(1U << row), columns & (columns - 1));
    sum = terms == 0 ? term : terms % 2 == 0 ? sum + term : sum - term;
    ++terms;
  }
  return sum;
}

// The largest code of a normalised field.
double full_scale(Op op, std::uint32_t width) {
  const bool is_signed =
      op == Op::PackSnorm4x8 || op == Op::PackSnorm2x16 || op == Op::UnpackSnorm4x8 || op == Op::UnpackSnorm2x16;
  return static_cast<double>(low_mask(is_signed ? width - 1 : width));
}

bool pack(const Operation& operation, Reals source, Lane* result) {
  const std::uint32_t width = 32 / operation.args[0].rows;
  const double scale = full_scale(operation.op, width);
  const double lowest = scale == static_cast<double>(low_mask(width)) ? 0 : -1;
  bool is_defined = true;
  result[0] = 0;
  for (std::uint32_t i = 0; i < operation.args[0].rows; ++i) {
    const double x = source[i].value();
    Lane field = 0;
    if (operation.op == Op::PackHalf2x16) {
      field = double_to_half(x);
    } else if (std::isnan(x)) {
      is_defined = false;
    } else {
      const double scaled = operation.input.multiply(std::clamp(x, lowest, 1.0), scale);
      field = static_cast<Lane>(static_cast<std::int64_t>(scaled - std::remainder(scaled, 1.0)));
    }
    result[0] |= (field & low_mask(width)) << i * width;
  }
  return is_defined;
}

double unpack(const Operation& operation, Lane packed, std::uint32_t index) {
  const std::uint32_t width = 32 / operation.result.rows;
  const Lane field = packed >> index * width & low_mask(width);
  if (operation.op == Op::UnpackHalf2x16) return half_to_double(static_cast<std::uint16_t>(field));
  const double scale = full_scale(operation.op, width);
  const bool is_signed = scale != static_cast<double>(low_mask(width));
  const double code = is_signed ? static_cast<double>(sign_extend(field, width)) : static_cast<double>(field);
  return std::max(operation.output.divide(code, scale), -1.0);
}

bool split(const Operation& operation, Reals source, Lane* result) {
  const std::uint32_t rows = operation.result.rows;
  bool is_defined = true;
  for (std::uint32_t i = 0; i < rows; ++i) {
    const double x = source[i].value();
    if (operation.op == Op::ModfStruct) {
      double whole = 0;
      result[i] = operation.output.encode(std::modf(x, &whole));
      result[rows + i] = operation.output.encode(whole);
    } else {
      int exponent = 0;
      result[i] = operation.output.encode(std::frexp(x, &exponent));
      result[rows + i] = std::isfinite(x) ? static_cast<Lane>(exponent) & low_mask(operation.second_width) : 0;
      is_defined &= std::isfinite(x);
    }
  }
  return is_defined;
}

}  // namespace

bool evaluate_float_vectors(const Operation& operation, const Lane* const* args, Lane* result) {
  const Reals a(args[0], operation.input);
  const Reals b(args[1], operation.input);
  const std::uint32_t rows = operation.args[0].rows;
  const std::uint32_t columns = operation.args[0].columns;
  const std::uint32_t all = (1U << rows) - 1;
  const auto each = [&](auto&& lane) {
    for (std::uint32_t i = 0; i < operation.result.lanes(); ++i) result[i] = operation.output.encode(lane(i).value());
    return true;
  };
  const auto only = [&](Real value) { return each([value](std::uint32_t) { return value; }); };

  switch (operation.op) {
    case Op::Dot: return only(dot(a, b, rows));
    case Op::Length: return only(length(a, rows));
    case Op::Distance: {
      std::array<Lane, max_lanes> difference;
      for (std::uint32_t i = 0; i < rows; ++i) difference[i] = operation.input.encode((a[i] - b[i]).value());
      return only(length({difference.data(), operation.input}, rows));
    }
    case Op::Normalize: return each([&, size = length(a, rows)](std::uint32_t i) { return a[i] / size; });
    case Op::Cross:
      return each([&](std::uint32_t i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3]; });
    case Op::FaceForward: {
      const bool faces = dot({args[2], operation.input}, b, rows).value() < 0;
      return each([&](std::uint32_t i) { return faces ? a[i] : -a[i]; });
    }
    case Op::Reflect:
      return each([&, twice = a[0].like(2) * dot(b, a, rows)](std::uint32_t i) { return a[i] - twice * b[i]; });
    case Op::Refract: {
      const Real cosine = dot(b, a, rows);
      const Real one = cosine.like(1);
      const Real eta = cosine.like(float_value(args[2][0], operation.args[2].width));
      const Real k = one - eta * eta * (one - cosine * cosine);
      if (k.value() < 0) return only(k.like(0));
      return each([&, along = eta * cosine + root(k)](std::uint32_t i) { return eta * a[i] - along * b[i]; });
    }

    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
      return each([&](std::size_t i) { return dot(a.from(i % rows, rows), b.from(i / rows * columns), columns); });
    case Op::VectorTimesMatrix: return each([&](std::size_t i) { return dot(a, b.from(i * rows), rows); });
    case Op::OuterProduct: return each([&](std::uint32_t i) { return a[i % rows] * b[i / rows]; });
    case Op::Transpose:
      for (std::uint32_t i = 0; i < rows * columns; ++i) result[i] = args[0][i % columns * rows + i / columns];
      return true;
    case Op::Determinant: return only(minor_of(a, rows, all, all));
    case Op::MatrixInverse: {
      const Real determinant = minor_of(a, rows, all, all);
      each([&](std::uint32_t i) {
        const Real cofactor = minor_of(a, rows, all & ~(1U << i / rows), all & ~(1U << i % rows));
        return ((i / rows + i % rows) % 2 == 0 ? cofactor : -cofactor) / determinant;
      });
      return determinant.value() != 0;
    }

    case Op::ModfStruct:
    case Op::FrexpStruct: return split(operation, a, result);
    default:
      if (operation.result.scalar == Scalar::Int) return pack(operation, a, result);
      return each([&](std::uint32_t i) { return Real(unpack(operation, args[0][0], i), operation.output); });
  }
}

}  // namespace nacre::eval
