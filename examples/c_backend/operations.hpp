// The instruction set of the C back end. Every lane is a uint32_t, and $0 to $3 stand for that lane of
// the operands. An operation with two results has two patterns.
#pragma once

#include <string_view>

#include "nacre/op.hpp"

namespace c_backend {

inline constexpr std::string_view prelude = R"(#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t word;
/* The caller sets these: the buffers of set 0 by binding, their sizes in bytes, and the push constants. */
word *buffers[16], buffer_sizes[16], *push_constants;

static inline float F(word w) { float f; memcpy(&f, &w, 4); return f; }
static inline word W(float f) { word w; memcpy(&w, &f, 4); return w; }
static inline int64_t S(word w) { return (int64_t)(w ^ 0x80000000u) - 0x80000000u; }
static inline word ones(word count) { return count < 32 ? (1u << count) - 1 : ~0u; }
static inline word bit_count(word w) { return w ? (w & 1) + bit_count(w >> 1) : 0; }
static inline word top_bit(word w) { return w ? top_bit(w >> 1) + 1 : ~0u; }
static inline word reversed(word w, word count) { return count ? w << 31 >> (32 - count) | reversed(w >> 1, count - 1) : 0; }
static inline word extended(word w, word count) { return count && w >> (count - 1) & 1 ? w | ~ones(count) : w & ones(count); }
)";

using nacre::Op;

struct Operation {
  Op op;
  std::string_view pattern;
  std::string_view second_pattern = {};
};

inline constexpr Operation operations[] = {
    {Op::CopyObject, "$0"},
    {Op::CopyLogical, "$0"},
    {Op::Bitcast, "$0"},
    {Op::Select, "$0 ? $1 : $2"},

    {Op::IAdd, "$0 + $1"},
    {Op::ISub, "$0 - $1"},
    {Op::IMul, "$0 * $1"},
    {Op::SNegate, "-$0"},
    {Op::UDiv, "$1 ? $0 / $1 : 0"},
    {Op::UMod, "$1 ? $0 % $1 : 0"},
    {Op::SDiv, "$1 ? S($0) / S($1) : 0"},
    {Op::SRem, "$1 ? S($0) % S($1) : 0"},
    {Op::SMod, "$1 ? (S($0) % S($1) + S($1)) % S($1) : 0"},
    {Op::SAbs, "S($0) < 0 ? -$0 : $0"},
    {Op::SSign, "(S($0) > 0) - (S($0) < 0)"},
    {Op::UMin, "$1 < $0 ? $1 : $0"},
    {Op::UMax, "$0 < $1 ? $1 : $0"},
    {Op::SMin, "S($1) < S($0) ? $1 : $0"},
    {Op::SMax, "S($0) < S($1) ? $1 : $0"},
    {Op::UClamp, "$0 < $1 ? $1 : $2 < $0 ? $2 : $0"},
    {Op::SClamp, "S($0) < S($1) ? $1 : S($2) < S($0) ? $2 : $0"},
    {Op::IAddCarry, "$0 + $1", "$0 + $1 < $0"},
    {Op::ISubBorrow, "$0 - $1", "$0 < $1"},
    {Op::UMulExtended, "$0 * $1", "(uint64_t)$0 * $1 >> 32"},
    {Op::SMulExtended, "$0 * $1", "(uint64_t)(S($0) * S($1)) >> 32"},

    {Op::Not, "~$0"},
    {Op::BitwiseAnd, "$0 & $1"},
    {Op::BitwiseOr, "$0 | $1"},
    {Op::BitwiseXor, "$0 ^ $1"},
    {Op::ShiftLeftLogical, "$0 << $1 % 32"},
    {Op::ShiftRightLogical, "$0 >> $1 % 32"},
    {Op::ShiftRightArithmetic, "(uint64_t)S($0) >> $1 % 32"},
    {Op::BitCount, "bit_count($0)"},
    {Op::BitReverse, "reversed($0, 32)"},
    {Op::FindILsb, "top_bit($0 & -$0)"},
    {Op::FindUMsb, "top_bit($0)"},
    {Op::FindSMsb, "top_bit(S($0) < 0 ? ~$0 : $0)"},
    {Op::BitFieldUExtract, "$0 >> $1 % 32 & ones($2)"},
    {Op::BitFieldSExtract, "extended($0 >> $1 % 32, $2 % 33)"},
    {Op::BitFieldInsert, "($0 & ~(ones($3) << $2 % 32)) | ($1 & ones($3)) << $2 % 32"},

    {Op::IEqual, "$0 == $1"},
    {Op::INotEqual, "$0 != $1"},
    {Op::ULessThan, "$0 < $1"},
    {Op::ULessThanEqual, "$0 <= $1"},
    {Op::UGreaterThan, "$0 > $1"},
    {Op::UGreaterThanEqual, "$0 >= $1"},
    {Op::SLessThan, "S($0) < S($1)"},
    {Op::SLessThanEqual, "S($0) <= S($1)"},
    {Op::SGreaterThan, "S($0) > S($1)"},
    {Op::SGreaterThanEqual, "S($0) >= S($1)"},
    {Op::LogicalNot, "!$0"},
    {Op::LogicalAnd, "$0 & $1"},
    {Op::LogicalOr, "$0 | $1"},
    {Op::LogicalEqual, "$0 == $1"},
    {Op::LogicalNotEqual, "$0 != $1"},

    {Op::FAdd, "W(F($0) + F($1))"},
    {Op::FSub, "W(F($0) - F($1))"},
    {Op::FMul, "W(F($0) * F($1))"},
    {Op::VectorTimesScalar, "W(F($0) * F($1))"},
    {Op::FDiv, "W(F($0) / F($1))"},
    {Op::Fma, "W(fmaf(F($0), F($1), F($2)))"},
    {Op::FNegate, "$0 ^ 0x80000000u"},
    {Op::FAbs, "$0 & 0x7fffffffu"},
    {Op::FMin, "F($1) < F($0) ? $1 : $0"},
    {Op::FMax, "F($0) < F($1) ? $1 : $0"},
    {Op::FClamp, "F($0) < F($1) ? $1 : F($2) < F($0) ? $2 : $0"},
    {Op::Step, "W(F($1) < F($0) ? 0 : 1)"},
    {Op::Floor, "W(floorf(F($0)))"},
    {Op::Ceil, "W(ceilf(F($0)))"},
    {Op::Trunc, "W(truncf(F($0)))"},
    {Op::RoundEven, "W(rintf(F($0)))"},
    {Op::Fract, "W(F($0) - floorf(F($0)))"},
    {Op::Sqrt, "W(sqrtf(F($0)))"},
    {Op::InverseSqrt, "W(1 / sqrtf(F($0)))"},
    {Op::Sin, "W(sinf(F($0)))"},
    {Op::Cos, "W(cosf(F($0)))"},
    {Op::Exp2, "W(exp2f(F($0)))"},
    {Op::Log2, "W(log2f(F($0)))"},
    {Op::Pow, "W(powf(F($0), F($1)))"},
    {Op::ConvertSToF, "W(S($0))"},
    {Op::ConvertUToF, "W($0)"},
    {Op::ConvertFToS, "fabsf(F($0)) < 0x1p32 ? (int64_t)F($0) : 0"},
    {Op::ConvertFToU, "fabsf(F($0)) < 0x1p32 ? (int64_t)F($0) : 0"},

    {Op::IsNan, "!!isnan(F($0))"},
    {Op::IsInf, "!!isinf(F($0))"},
    {Op::FOrdEqual, "F($0) == F($1)"},
    {Op::FOrdNotEqual, "islessgreater(F($0), F($1))"},
    {Op::FOrdLessThan, "F($0) < F($1)"},
    {Op::FOrdLessThanEqual, "F($0) <= F($1)"},
    {Op::FOrdGreaterThan, "F($0) > F($1)"},
    {Op::FOrdGreaterThanEqual, "F($0) >= F($1)"},
    {Op::FUnordEqual, "!islessgreater(F($0), F($1))"},
    {Op::FUnordNotEqual, "F($0) != F($1)"},
    {Op::FUnordLessThan, "!(F($0) >= F($1))"},
    {Op::FUnordLessThanEqual, "!(F($0) > F($1))"},
    {Op::FUnordGreaterThan, "!(F($0) <= F($1))"},
    {Op::FUnordGreaterThanEqual, "!(F($0) < F($1))"},
};

}  // namespace c_backend
