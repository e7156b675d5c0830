// Turns arithmetic on matrices into arithmetic on their columns. Matrices remain as values that are
// loaded, stored, built and taken apart, which the optimiser then mostly removes.
//
//     matrix_times_vector m, v   =>   m[0] * v.x + m[1] * v.y + m[2] * v.z
#include <bit>
#include <map>

#include "nacre/lower.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

// Takes each column and each element out at most once.
class Matrix {
 public:
  Matrix(Builder& builder, Value value) : b_(builder) {
    for (std::uint32_t i = 0; i < value.type().length(); ++i) columns_.push_back(b_.part(value, i));
  }

  Value column(std::uint32_t index) const { return columns_[index]; }

  Value at(std::uint32_t column, std::uint32_t row) {
    Value& element = elements_[{column, row}];
    if (!element) element = b_.part(columns_[column], row);
    return element;
  }

  Value times(Value vector) {
    Value sum = b_.scale(columns_[0], b_.part(vector, 0));
    for (std::uint32_t i = 1; i < columns_.size(); ++i) sum = b_.fadd(sum, b_.scale(columns_[i], b_.part(vector, i)));
    return sum;
  }

  // The determinant of the columns and rows in two masks, by expansion down the first column.
  Value determinant(std::uint32_t columns, std::uint32_t rows) {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(columns));
    if (std::has_single_bit(rows)) return at(first, static_cast<std::uint32_t>(std::countr_zero(rows)));
    Value& sum = minors_[{columns, rows}];
    if (sum) return sum;
    std::uint32_t terms = 0;
    for (std::uint32_t row = 0; row < columns_.size(); ++row) {
      if ((rows >> row & 1U) == 0) continue;
      const Value rest = determinant(columns & ~(1U << first), rows & ~(1U << row));
      const Value term = b_.fmul(at(first, row), rest);
      sum = terms == 0 ? term : b_.alu(terms % 2 == 0 ? Op::FAdd : Op::FSub, {sum, term});
      ++terms;
    }
    return sum;
  }
  Value determinant() { return determinant(all(), all()); }

  Value cofactor(std::uint32_t column, std::uint32_t row) {
    const Value rest = determinant(all() & ~(1U << column), all() & ~(1U << row));
    return (column + row) % 2 == 0 ? rest : b_.fneg(rest);
  }

 private:
  using Table = std::map<std::pair<std::uint32_t, std::uint32_t>, Value>;

  std::uint32_t all() const { return (1U << columns_.size()) - 1; }

  Builder& b_;
  std::vector<Value> columns_;
  Table elements_;
  Table minors_;
};

Value lower(Builder& b, Inst inst) {
  const Type type = inst.type();
  const auto each = [&](auto&& make_part) { return b.build(type, make_part); };
  if (inst.is(Op::OuterProduct))
    return each([&](std::uint32_t i) { return b.scale(inst.arg(0), b.part(inst.arg(1), i)); });

  const Value operand = inst.arg(inst.is(Op::VectorTimesMatrix) ? 1 : 0);
  if (!operand.type().is_matrix()) return {};  // a cooperative matrix
  Matrix matrix(b, operand);
  switch (inst.op()) {
    case Op::MatrixTimesScalar: return each([&](std::uint32_t i) { return b.scale(matrix.column(i), inst.arg(1)); });
    case Op::VectorTimesMatrix: return each([&](std::uint32_t i) { return b.dot(inst.arg(0), matrix.column(i)); });
    case Op::MatrixTimesVector: return matrix.times(inst.arg(1));
    case Op::MatrixTimesMatrix: return each([&](std::uint32_t i) { return matrix.times(b.part(inst.arg(1), i)); });
    case Op::Determinant: return matrix.determinant();
    case Op::Transpose:
      return each(
          [&](std::uint32_t i) { return b.build(type.element(), [&](std::uint32_t j) { return matrix.at(j, i); }); });
    default: {
      const Value divisor = b.splat(matrix.determinant(), type.length());
      return each([&](std::uint32_t i) {
        return b.fdiv(b.build(type.element(), [&](std::uint32_t j) { return matrix.cofactor(j, i); }), divisor);
      });
    }
  }
}

}  // namespace

bool lower_matrices(Shader& shader) {
  return lower_instructions(
      shader,
      any_of<Op::MatrixTimesScalar, Op::VectorTimesMatrix, Op::MatrixTimesVector, Op::MatrixTimesMatrix,
             Op::OuterProduct, Op::Transpose, Op::Determinant, Op::MatrixInverse>,
      lower);
}

}  // namespace nacre
