// Operations on numbers and booleans, with operands for which their results are defined.
//
// Without special floats every float in scope is small: a multiple of 1/2 that is at most 64 in
// size. Sums and products of a few such numbers are exact, in any order and fused or not.
#include "generator/program_writer.hpp"

namespace nacre::test {

// No value if the one that comes up does not suit the type.
Value ProgramWriter::operation(Type type) {
  if (uses_.subgroups && random_.chance(25)) return subgroup_operation(type);
  if (type.scalar().is_int()) return integer_operation(type);
  return type.scalar().is_bool() ? boolean_operation(type) : float_operation(type);
}

Value ProgramWriter::integer_operand(Type type) {
  if (!random_.chance(8)) return value(type);
  const std::uint32_t width = type.width();
  return value(with_lanes_of(type.is_signed() ? shader_.uint_type(width) : shader_.int_type(width), type));
}

Value ProgramWriter::integer_operation(Type type) {
  switch (random_.below(16)) {
    case 0: {
      const Op op = random_.pick({Op::SNegate, Op::SNegate, Op::Not, Op::Not, Op::SAbs, Op::SSign});
      return build_.emit(op, type, {integer_operand(type)});
    }
    case 1: return division(type);
    case 2:
    case 3: return shift(type);
    case 4: return type.width() == 32 ? bit_operation(type) : Value();
    case 5:
    case 6: return to_integer(type);
    case 7: {
      const Op op = random_.pick({Op::UMin, Op::UMax, Op::SMin, Op::SMax});
      return build_.emit(op, type, {value(type), value(type)});
    }
    default: {
      const Op op = random_.pick(
          {Op::IAdd, Op::IAdd, Op::ISub, Op::ISub, Op::IMul, Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor});
      return build_.emit(op, type, {integer_operand(type), integer_operand(type)});
    }
  }
}

Value ProgramWriter::division(Type type) {
  const Op op = type.is_signed() ? random_.pick({Op::SDiv, Op::SDiv, Op::SRem, Op::SMod})
                                 : random_.pick({Op::UDiv, Op::UMod, Op::UDiv, Op::UMod, Op::SDiv});
  const auto number = [&](std::uint64_t bits) { return shader_.constant(type, bits); };
  const std::uint64_t sign_bit = std::uint64_t{1} << (type.width() - 1);
  Value dividend = value(type);
  // Vulkan leaves remainders of negative numbers undefined.
  const bool is_remainder = op == Op::SRem || op == Op::SMod;
  if (is_remainder) dividend = build_.alu(Op::BitwiseAnd, {dividend, number(sign_bit - 1)});
  if (random_.chance(30)) {
    const Value low_bits = build_.alu(Op::BitwiseAnd, {value(type), number(15)});
    return build_.alu(op, {dividend, build_.alu(Op::IAdd, {low_bits, number(1)})});
  }
  const auto divisor = random_.pick<std::uint64_t>({1, 2, 3, 4, 7, 8, 10, 64, sign_bit - 1});
  const bool is_negated = !is_remainder && divisor != 1 && random_.chance(20);
  return build_.alu(op, {dividend, number(is_negated ? 0 - divisor : divisor)});
}

Value ProgramWriter::shift(Type type) {
  const Op op = random_.pick({Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic});
  const Value base = integer_operand(type);
  const Type count = random_.chance(50) ? type : with_lanes_of(u32_, type);
  const std::uint32_t most = type.width() - 1;
  if (random_.chance(30))
    return build_.emit(op, type, {base, build_.alu(Op::BitwiseAnd, {value(count), shader_.constant(count, most)})});
  const std::uint32_t distance = random_.pick({0U, 1U, 2U, most, most / 2 + 1, random_.below(most)});
  return build_.emit(op, type, {base, shader_.constant(count, distance)});
}

Value ProgramWriter::bit_operation(Type type) {
  const std::uint32_t first = random_.pick({0U, 8U, 16U, random_.below(32)});
  const Value offset = shader_.u32(first);
  const Value count = shader_.u32(random_.pick({32 - first, random_.below(33 - first)}));
  const Value base = value(type);
  switch (random_.below(5)) {
    case 0: return build_.alu(random_.pick({Op::BitFieldUExtract, Op::BitFieldSExtract}), {base, offset, count});
    case 1: return build_.alu(Op::BitFieldInsert, {base, value(type), offset, count});
    case 2: {
      const Op op = random_.pick({Op::UClamp, Op::SClamp});
      return build_.alu(op, {base, shader_.constant(type, first), shader_.constant(type, first + random_.below(99))});
    }
    case 3: {
      if (type != u32_) return {};
      if (!u32_pair_) u32_pair_ = declare_struct({u32_, u32_});
      const Op op = random_.pick({Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended});
      const Value pair = build_.emit(op, u32_pair_, {base, value(type)});
      return build_.extract(pair, random_.below(2));
    }
    default:
      return build_.alu(random_.pick({Op::BitCount, Op::BitReverse, Op::FindILsb, Op::FindUMsb, Op::FindSMsb}), {base});
  }
}

Value ProgramWriter::to_integer(Type type) {
  const Type scalar = any_type().scalar();
  if (!scalar.is_scalar()) return {};
  const Value from = value(with_lanes_of(scalar, type));
  if (scalar.is_bool()) return build_.select(from, shader_.constant(type, 1), shader_.zero(type));
  return convert_integer(scalar.is_float() ? float_to_integer(from) : from, type);
}

Value ProgramWriter::convert_integer(Value from, Type type) {
  if (from.type() == type) return from;
  if (from.type().width() == type.width()) return build_.emit(Op::Bitcast, type, {from});
  return build_.emit(type.is_signed() || random_.chance(30) ? Op::SConvert : Op::UConvert, type, {from});
}

// Loses nothing but a NaN's bits or, for a small float, the sign of zero.
Value ProgramWriter::float_to_integer(Value from) {
  const Type type = with_lanes_of(i32_, from.type());
  if (!uses_.special_floats) return build_.emit(Op::ConvertFToS, type, {build_.alu(Op::FAdd, {from, from})});
  const Value is_nan = build_.alu(Op::IsNan, {from});
  const Value number = build_.select(is_nan, shader_.constant(from.type(), 0x3dcc0000), from);
  return build_.emit(Op::Bitcast, type, {number});
}

Value ProgramWriter::boolean_operation(Type type) {
  const Type compared = with_lanes_of(random_.chance(50) ? any_type().scalar() : random_.pick(integers_), type);
  if (!compared.scalar().is_scalar()) return {};
  Op op = Op::None;
  if (random_.chance(15)) return build_.alu(Op::LogicalNot, {value(type)});
  if (type.is_scalar() && random_.chance(5)) {
    op = random_.pick({Op::Any, Op::All});
    return build_.emit(op, type, {value(shader_.vector_type(bool_, random_.between(2, 3)))});
  }
  if (compared.scalar().is_bool()) {
    op = random_.pick(
        {Op::LogicalAnd, Op::LogicalAnd, Op::LogicalOr, Op::LogicalOr, Op::LogicalEqual, Op::LogicalNotEqual});
  } else if (compared.scalar().is_int()) {
    op = random_.pick({Op::IEqual, Op::INotEqual, Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan,
                       Op::UGreaterThanEqual, Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan,
                       Op::SGreaterThanEqual});
  } else {
    return float_comparison(compared);
  }
  return build_.alu(op, {value(compared), value(compared)});
}

Value ProgramWriter::float_comparison(Type compared) {
  if (random_.chance(10)) {
    const Op op = random_.pick({Op::IsNan, Op::IsInf});
    return build_.alu(op, {value(compared)});
  }
  const Op op = random_.pick({Op::FOrdEqual, Op::FUnordEqual, Op::FOrdNotEqual, Op::FUnordNotEqual, Op::FOrdLessThan,
                              Op::FUnordLessThan, Op::FOrdGreaterThan, Op::FUnordGreaterThan, Op::FOrdLessThanEqual,
                              Op::FUnordLessThanEqual, Op::FOrdGreaterThanEqual, Op::FUnordGreaterThanEqual});
  const Value result = build_.alu(op, {value(compared), value(compared)});
  return random_.chance(25) ? build_.alu(Op::LogicalNot, {result}) : result;
}

// A zero, an infinity, a NaN or 2, of either sign, which no pass can foresee.
Value ProgramWriter::special_float_from(Value integer) {
  const auto number = [&](std::uint32_t bits) { return shader_.constant(integer.type(), bits); };
  const Value high_bits = build_.alu(Op::IMul, {integer, number(0xc5c00000)});
  const Value is_large = build_.alu(Op::SLessThan, {build_.alu(Op::IMul, {integer, number(0x60000000)}), number(0)});
  const Value large = build_.alu(Op::BitwiseOr, {high_bits, number(0x7f800000)});
  const Value small = build_.alu(Op::BitwiseAnd, {high_bits, number(random_.pick({0x80000000U, 0xc0000000U}))});
  return build_.emit(Op::Bitcast, with_lanes_of(f32_, integer.type()), {build_.select(is_large, large, small)});
}

// What a rule might simplify if floats were real numbers.
Value ProgramWriter::near_identity() {
  const Op op = random_.pick({Op::FAdd, Op::FSub, Op::FMul});
  const Value number = keep(special_float_from(build_.alu(Op::IAdd, {own_index_, uniform_input()})));
  const Value other = random_.chance(15) ? number : shader_.f32(random_.pick({0.0F, 0.0F, -0.0F, 1.0F, -1.0F}));
  return random_.chance(65) ? build_.alu(op, {number, other}) : build_.alu(op, {other, number});
}

Value ProgramWriter::float_operation(Type type) {
  if (random_.chance(15) || !existing(type)) {
    const Value integer = value(with_lanes_of(i32_, type));
    return uses_.special_floats && random_.chance(50) ? special_float_from(integer) : small_float_from(integer);
  }
  if (random_.chance(25)) {
    const Op op = random_.pick({Op::FNegate, Op::FNegate, Op::FAbs, Op::FAbs, Op::Floor, Op::Ceil, Op::Trunc});
    return build_.alu(op, {value(type)});
  }
  if (!uses_.special_floats && random_.chance(15)) return saturate(value(type));
  if (uses_.special_floats) {
    if (type.is_vector() && random_.chance(15))
      return build_.emit(Op::VectorTimesScalar, type, {value(type), value(f32_)});
    const Op op = random_.pick({Op::FAdd, Op::FSub, Op::FMul});
    const Value result = build_.alu(op, {value(type), value(type)});
    if (random_.chance(10)) result.set_marks(Mark::NoContraction);
    return result;
  }
  Value result =
      random_.chance(uses_.matrices ? 25 : 50) ? exact_sum(type) : build_.alu(Op::Floor, {exact_product(type)});
  if (random_.chance(40)) return small_float_from(build_.emit(Op::ConvertFToS, with_lanes_of(i32_, type), {result}));
  constexpr std::uint32_t sixty_four = 0x42800000;
  return build_.alu(Op::FClamp,
                    {result, shader_.constant(type, sixty_four | 0x80000000), shader_.constant(type, sixty_four)});
}

Value ProgramWriter::saturate(Value number) {
  constexpr std::uint32_t one = 0x3f800000;
  return build_.alu(Op::FClamp, {number, shader_.zero(number.type()), shader_.constant(number.type(), one)});
}

Value ProgramWriter::exact_sum(Type type) {
  const Op op = random_.pick({Op::FAdd, Op::FAdd, Op::FSub, Op::FSub, Op::FMin, Op::FMax, Op::Step});
  if (!uses_.other_widths || random_.chance(50)) return build_.alu(op, {value(type), value(type)});
  const Type other = with_lanes_of(shader_.float_type(random_.pick({16U, 64U})), type);
  const auto converted = [&] { return build_.emit(Op::FConvert, other, {value(type)}); };
  return build_.emit(Op::FConvert, type, {build_.alu(op, {converted(), converted()})});
}

Value ProgramWriter::exact_product(Type type) {
  const auto factor = [&] { return random_.chance(30) ? exact_sum(type) : value(type); };
  if (uses_.matrices && type.is_vector() && random_.chance(60)) return matrix_product(type);
  switch (random_.below(6)) {
    case 0: return build_.alu(Op::Fma, {factor(), factor(), value(type)});
    case 1: return build_.alu(Op::FAdd, {build_.alu(Op::FMul, {factor(), factor()}), value(type)});
    case 2: {
      if (type.is_vector()) return build_.emit(Op::VectorTimesScalar, type, {factor(), value(f32_)});
      const Type vector = shader_.vector_type(f32_, random_.between(2, 4));
      return build_.emit(Op::Dot, type, {value(vector), value(vector)});
    }
    case 3: return build_.alu(Op::FMix, {factor(), factor(), saturate(value(type))});
    default: return build_.alu(Op::FMul, {factor(), factor()});
  }
}

Value ProgramWriter::matrix_product(Type column) {
  const Type row = shader_.vector_type(f32_, random_.between(2, 3));
  const Type matrix = shader_.matrix_type(column, row.lanes());
  const Type transposed = shader_.matrix_type(row, column.lanes());
  Value product;
  switch (random_.below(5)) {
    case 0: return build_.emit(Op::MatrixTimesVector, column, {value(matrix), value(row)});
    case 1:
      return build_.emit(Op::VectorTimesMatrix, column,
                         {value(row), build_.emit(Op::Transpose, transposed, {value(matrix)})});
    case 2: product = build_.emit(Op::MatrixTimesScalar, matrix, {value(matrix), value(f32_)}); break;
    case 3: product = build_.emit(Op::OuterProduct, matrix, {value(column), value(row)}); break;
    default:
      product = build_.emit(Op::MatrixTimesMatrix, shader_.matrix_type(column, column.lanes()),
                            {value(matrix), value(transposed)});
  }
  return build_.extract(product, random_.below(product.type().length()));
}

Value ProgramWriter::small_float_from(Value integer) {
  const Type type = with_lanes_of(f32_, integer.type());
  const Value low_bits = build_.alu(Op::BitwiseAnd, {integer, shader_.constant(integer.type(), 31)});
  if (random_.chance(40)) return build_.emit(Op::ConvertUToF, type, {low_bits});
  const Value centred = build_.alu(Op::ISub, {low_bits, shader_.constant(integer.type(), 3)});
  constexpr std::uint32_t half = 0x3f000000;
  return build_.alu(Op::FMul, {build_.emit(Op::ConvertSToF, type, {centred}), shader_.constant(type, half)});
}

Value ProgramWriter::subgroup_operation(Type type) {
  const Value scope = shader_.u32(static_cast<std::uint32_t>(Scope::Subgroup));
  if (type.is_bool()) {
    if (random_.chance(30)) return build_.emit(Op::GroupNonUniformElect, type, {scope});
    const Op op = random_.pick({Op::GroupNonUniformAny, Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual});
    return build_.emit(op, type, {scope, op == Op::GroupNonUniformAllEqual ? value(u32_) : condition()});
  }
  if (!type.scalar().is_int() || type.width() != 32) return {};
  if (type == u32_ && random_.chance(25))
    return build_.extract(build_.emit(Op::GroupNonUniformBallot, shader_.vector_type(u32_, 4), {scope, condition()}),
                          0);
  if (random_.chance(25)) return build_.emit(Op::GroupNonUniformBroadcastFirst, type, {scope, value(type)});
  const Op maximum = type.is_signed() ? Op::GroupNonUniformSMax : Op::GroupNonUniformUMax;
  const Op op =
      random_.pick({Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd, maximum, Op::GroupNonUniformBitwiseXor});
  const GroupOperation kind = random_.pick(
      {GroupOperation::Reduce, GroupOperation::Reduce, GroupOperation::InclusiveScan, GroupOperation::ExclusiveScan});
  return build_.emit(op, type, {scope, shader_.literal(kind), value(type)});
}

// Comparisons of random numbers mostly go one way, so many conditions test a few low bits.
Value ProgramWriter::condition() {
  if (!open_conditions_.empty() && random_.chance(20)) return random_.pick(open_conditions_);
  return random_.chance(60) ? value(bool_) : rare_condition();
}

Value ProgramWriter::rare_condition() {
  const std::uint32_t mask = random_.pick({1U, 3U, 3U});
  const Value tested =
      invocation_index_ && random_.chance(25) ? build_.alu(Op::IAdd, {own_index_, value(u32_)}) : value(u32_);
  const Value low_bits = build_.alu(Op::BitwiseAnd, {tested, shader_.u32(mask)});
  return keep(build_.alu(Op::IEqual, {low_bits, shader_.u32(random_.between(1, mask))}));
}

}  // namespace nacre::test
