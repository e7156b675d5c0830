// The variables and operators of the rule language.
#pragma once

#include "opt/rules/language.hpp"

namespace nacre::rules {

inline constexpr Expression x = variable('x');
inline constexpr Expression y = variable('y');
inline constexpr Expression z = variable('z');
// By custom these two are booleans.
inline constexpr Expression p = variable('p');
inline constexpr Expression q = variable('q');
inline constexpr Expression a = constant('a');
inline constexpr Expression b = constant('b');
inline constexpr Expression c = constant('c');

constexpr Operator commutative(Op op, Ties ties = ToAll) { return {op, ties, op}; }
constexpr Operator mirrored(Operator order) { return {order.swapped, order.ties, order.op}; }
constexpr Operator widening(Op op) { return {op, Untied, Op::None, Term::Kind::Widening}; }

// Integers.
inline constexpr Operator iadd = commutative(Op::IAdd);
inline constexpr Operator imul = commutative(Op::IMul);
inline constexpr Operator umin = commutative(Op::UMin);
inline constexpr Operator umax = commutative(Op::UMax);
inline constexpr Operator smin = commutative(Op::SMin);
inline constexpr Operator smax = commutative(Op::SMax);
inline constexpr Operator isub = {Op::ISub};
inline constexpr Operator ineg = {Op::SNegate};
inline constexpr Operator iabs = {Op::SAbs};
inline constexpr Operator udiv = {Op::UDiv};
inline constexpr Operator sdiv = {Op::SDiv};
inline constexpr Operator umod = {Op::UMod};
inline constexpr Operator smod = {Op::SMod};
inline constexpr Operator srem = {Op::SRem};
inline constexpr Operator uclamp = {Op::UClamp};
inline constexpr Operator sclamp = {Op::SClamp};

// Bits.
inline constexpr Operator iand = commutative(Op::BitwiseAnd);
inline constexpr Operator ior = commutative(Op::BitwiseOr);
inline constexpr Operator ixor = commutative(Op::BitwiseXor);
inline constexpr Operator inot = {Op::Not};
inline constexpr Operator bit_count = {Op::BitCount};
inline constexpr Operator lowest_bit = {Op::FindILsb};
inline constexpr Operator shl = {Op::ShiftLeftLogical, ToFirst};
inline constexpr Operator ushr = {Op::ShiftRightLogical, ToFirst};
inline constexpr Operator sshr = {Op::ShiftRightArithmetic, ToFirst};
inline constexpr Operator ufield = {Op::BitFieldUExtract, ToFirst};

// Booleans.
inline constexpr Operator land = commutative(Op::LogicalAnd);
inline constexpr Operator lor = commutative(Op::LogicalOr);
inline constexpr Operator leq = commutative(Op::LogicalEqual);
inline constexpr Operator lne = commutative(Op::LogicalNotEqual);
inline constexpr Operator lnot = {Op::LogicalNot};
inline constexpr Operator select = {Op::Select, ToChoices};

// Comparisons. Those that begin with "fu" are true for a NaN.
inline constexpr Operator ieq = commutative(Op::IEqual, AmongOperands);
inline constexpr Operator ine = commutative(Op::INotEqual, AmongOperands);
inline constexpr Operator feq = commutative(Op::FOrdEqual, AmongOperands);
inline constexpr Operator fne = commutative(Op::FOrdNotEqual, AmongOperands);
inline constexpr Operator fueq = commutative(Op::FUnordEqual, AmongOperands);
inline constexpr Operator fune = commutative(Op::FUnordNotEqual, AmongOperands);
inline constexpr Operator ult = {Op::ULessThan, AmongOperands, Op::UGreaterThan};
inline constexpr Operator ugt = mirrored(ult);
inline constexpr Operator ule = {Op::ULessThanEqual, AmongOperands, Op::UGreaterThanEqual};
inline constexpr Operator uge = mirrored(ule);
inline constexpr Operator slt = {Op::SLessThan, AmongOperands, Op::SGreaterThan};
inline constexpr Operator sgt = mirrored(slt);
inline constexpr Operator sle = {Op::SLessThanEqual, AmongOperands, Op::SGreaterThanEqual};
inline constexpr Operator sge = mirrored(sle);
inline constexpr Operator flt = {Op::FOrdLessThan, AmongOperands, Op::FOrdGreaterThan};
inline constexpr Operator fgt = mirrored(flt);
inline constexpr Operator fle = {Op::FOrdLessThanEqual, AmongOperands, Op::FOrdGreaterThanEqual};
inline constexpr Operator fge = mirrored(fle);
inline constexpr Operator fult = {Op::FUnordLessThan, AmongOperands, Op::FUnordGreaterThan};
inline constexpr Operator fugt = mirrored(fult);
inline constexpr Operator fule = {Op::FUnordLessThanEqual, AmongOperands, Op::FUnordGreaterThanEqual};
inline constexpr Operator fuge = mirrored(fule);

// Conversions.
inline constexpr Operator bitcast = {Op::Bitcast, Untied};
inline constexpr Operator uconvert = {Op::UConvert, Untied};
inline constexpr Operator sconvert = {Op::SConvert, Untied};
inline constexpr Operator fconvert = {Op::FConvert, Untied};
inline constexpr Operator utof = {Op::ConvertUToF, Untied};
inline constexpr Operator stof = {Op::ConvertSToF, Untied};
inline constexpr Operator uwiden = widening(Op::UConvert);
inline constexpr Operator swiden = widening(Op::SConvert);
inline constexpr Operator fwiden = widening(Op::FConvert);
/// A bitcast that changes signedness alone.
inline constexpr Operator sign_cast = {Op::Bitcast};
/// A vector with one scalar in every lane.
inline constexpr Operator splat = {Op::CompositeConstruct, Untied};

// Floats.
inline constexpr Operator fadd = commutative(Op::FAdd);
inline constexpr Operator fmul = commutative(Op::FMul);
inline constexpr Operator fma = commutative(Op::Fma);
inline constexpr Operator fsub = {Op::FSub};
inline constexpr Operator fdiv = {Op::FDiv};
inline constexpr Operator fneg = {Op::FNegate};
inline constexpr Operator fabs = {Op::FAbs};
inline constexpr Operator fmin = {Op::FMin};
inline constexpr Operator fmax = {Op::FMax};
inline constexpr Operator fclamp = {Op::FClamp};
inline constexpr Operator fmix = {Op::FMix};
inline constexpr Operator floor = {Op::Floor};
inline constexpr Operator ceil = {Op::Ceil};
inline constexpr Operator trunc = {Op::Trunc};
inline constexpr Operator fract = {Op::Fract};
inline constexpr Operator sqrt = {Op::Sqrt};
inline constexpr Operator inverse_sqrt = {Op::InverseSqrt};
inline constexpr Operator pow = {Op::Pow};
inline constexpr Operator exp2 = {Op::Exp2};
inline constexpr Operator exp = {Op::Exp};
inline constexpr Operator log2 = {Op::Log2};
inline constexpr Operator log = {Op::Log};
inline constexpr Operator normalize = {Op::Normalize};
inline constexpr Operator scale = {Op::VectorTimesScalar, ToFirst};
inline constexpr Operator length = {Op::Length, Untied};
inline constexpr Operator distance = {Op::Distance, AmongOperands};
inline constexpr Operator dot = commutative(Op::Dot, AmongOperands);

constexpr Expression is_power_of_two(const Expression& number) { return ieq(bit_count(number), 1); }

}  // namespace nacre::rules
