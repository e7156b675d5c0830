#include "ir/signatures.hpp"

#include <algorithm>

#include "ir/grammar.hpp"

namespace nacre {
namespace {

using grammar::Typing;

bool is_float(Shape shape) { return shape.scalar == Scalar::Float; }
bool is_int(Shape shape) { return shape.scalar == Scalar::Int; }
Shape sized(Shape shape, std::uint16_t rows, std::uint16_t columns = 1) {
  return {shape.scalar, shape.width, rows, columns, shape.is_ieee_or_integer};
}
Shape scalar_of(Shape shape) { return sized(shape, 1); }
Shape floats(std::uint16_t rows, std::uint8_t width = 32) { return {Scalar::Float, width, rows, 1}; }
Shape words(std::uint16_t rows) { return {Scalar::Int, 32, rows, 1}; }
bool is_index(Shape shape) { return is_int(shape) && shape.rows == 1; }

bool gives_pair(Op op) {
  return op == Op::IAddCarry || op == Op::ISubBorrow || op == Op::UMulExtended || op == Op::SMulExtended ||
         op == Op::ModfStruct || op == Op::FrexpStruct;
}

bool suits_lanewise(const Signature& operation) {
  const Shape result = operation.result;
  const auto [a, b, c, d] = operation.args;
  switch (operation.op) {
    case Op::BitFieldInsert: return is_int(a) && a == result && b == result && is_index(c) && is_index(d);
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return is_int(a) && a == result && is_index(b) && is_index(c);
    case Op::Ldexp: return is_float(a) && a == result && is_int(b) && b.rows == a.rows && a.columns == 1;
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar:
      return is_float(a) && a == result && b == scalar_of(a) &&
             (a.columns > 1) == (operation.op == Op::MatrixTimesScalar);
    case Op::Select:
      return a.scalar == Scalar::Bool && (a.rows == 1 || a.rows == result.lanes()) && b == result && c == result;
    default: break;
  }
  const Typing typing = grammar::shape_of(operation.op).typing;
  const bool takes_floats = typing == Typing::FloatSame || typing == Typing::FloatAnyWidth ||
                            typing == Typing::FloatCompare || typing == Typing::FloatToInt;
  const bool gives_floats =
      typing == Typing::FloatSame || typing == Typing::FloatAnyWidth || typing == Typing::IntToFloat;
  return typing != Typing::Other && typing != Typing::Signature && is_float(result) == gives_floats &&
         std::all_of(operation.args.begin(), operation.args.begin() + operation.arg_count,
                     [&](Shape arg) { return is_float(arg) == takes_floats && arg.lanes() == result.lanes(); });
}

bool suits_float_vectors(const Signature& operation) {
  const Shape result = operation.result;
  const auto [a, b, c, d] = operation.args;
  const bool is_square = a.rows == a.columns && a.rows > 1;
  const bool takes_matrix = operation.op == Op::MatrixTimesVector || operation.op == Op::MatrixTimesMatrix ||
                            operation.op == Op::Transpose || operation.op == Op::Determinant ||
                            operation.op == Op::MatrixInverse;
  if (takes_matrix != (a.columns > 1)) return false;
  switch (operation.op) {
    case Op::Length: return result == scalar_of(a);
    case Op::Dot: return result == scalar_of(a) && b == a && a.rows > 1;
    case Op::Distance: return result == scalar_of(a) && b == a;
    case Op::Normalize: return result == a;
    case Op::Cross: return result == sized(a, 3) && a == result && b == result;
    case Op::Reflect: return a == result && b == result;
    case Op::FaceForward: return a == result && b == result && c == result;
    case Op::Refract: return a == result && b == result && is_float(c) && c.rows == 1;
    case Op::MatrixTimesVector: return b == sized(a, a.columns) && result == sized(a, a.rows);
    case Op::MatrixTimesMatrix:
      return b.columns > 1 && b == sized(a, a.columns, b.columns) && result == sized(a, a.rows, b.columns);
    case Op::VectorTimesMatrix:
      return b.columns > 1 && b == sized(a, a.rows, b.columns) && result == sized(a, b.columns);
    case Op::OuterProduct: return b.rows > 1 && b == sized(a, b.rows) && result == sized(a, a.rows, b.rows);
    case Op::Transpose: return result == sized(a, a.columns, a.rows);
    case Op::Determinant: return is_square && result == scalar_of(a);
    case Op::MatrixInverse: return is_square && result == a;
    case Op::ModfStruct:
    case Op::FrexpStruct: return result == sized(a, a.rows, 2) && a.columns == 1;
    case Op::PackSnorm4x8:
    case Op::PackUnorm4x8: return a == floats(4) && result == words(1);
    case Op::PackSnorm2x16:
    case Op::PackUnorm2x16:
    case Op::PackHalf2x16: return a == floats(2) && result == words(1);
    case Op::UnpackDouble2x32: return a == floats(1, 64) && result == words(2);
    default: return false;
  }
}

bool suits_whole(const Signature& operation) {
  const Shape result = operation.result;
  const auto [a, b, c, d] = operation.args;
  switch (operation.op) {
    case Op::Any:
    case Op::All: return a.scalar == Scalar::Bool && result == scalar_of(a);
    case Op::Bitcast:
      return a.lanes() * a.width == result.lanes() * result.width &&
             std::max(a.width, result.width) % std::min(a.width, result.width) == 0;
    case Op::VectorExtractDynamic: return result == scalar_of(a) && is_index(b);
    case Op::VectorInsertDynamic: return result == a && b == scalar_of(a) && is_index(c);
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return is_int(a) && b == a && result == sized(a, a.rows, 2);
    case Op::SDotAccSat:
    case Op::UDotAccSat:
    case Op::SUDotAccSat:
      if (c != result) return false;
      [[fallthrough]];
    case Op::SDot:
    case Op::UDot:
    case Op::SUDot: return is_int(a) && b == a && (a.rows > 1 || a.width == 32) && is_index(result);
    case Op::UnpackSnorm4x8:
    case Op::UnpackUnorm4x8: return a == words(1) && result == floats(4);
    case Op::UnpackSnorm2x16:
    case Op::UnpackUnorm2x16:
    case Op::UnpackHalf2x16: return a == words(1) && result == floats(2);
    case Op::PackDouble2x32: return a == words(2) && result == floats(1, 64);
    default: return is_float(a) && suits_float_vectors(operation);
  }
}

}  // namespace

bool Signature::assign(Op operation, Type type, Values operands) {
  // An integer dot product may end with a literal, which says only that its scalars are packed.
  const std::uint32_t count = grammar::shape_of(operation).required;
  if (!has_trait(operation, Trait::Pure) || count == 0 || count > max_args || count > operands.size()) return false;
  second_width = 0;
  args = {};
  op = operation;
  arg_count = static_cast<std::uint8_t>(count);
  if (gives_pair(op)) {
    if (!type.is_struct() || type.length() != 2) return false;
    const Shape first = Shape::of(type.element(0));
    const Shape second = Shape::of(type.element(1));
    if (first.columns != 1 || second.lanes() != first.lanes()) return false;
    if (op == Op::FrexpStruct ? !is_int(second) : second != first) return false;
    result = sized(first, first.rows, 2);
    second_width = second.width;
  } else {
    result = Shape::of(type);
  }
  if (result.scalar == Scalar::None) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    args[i] = Shape::of(operands[i].type());
    if (args[i].scalar == Scalar::None) return false;
  }
  return is_lanewise() ? suits_lanewise(*this) : suits_whole(*this);
}

}  // namespace nacre
