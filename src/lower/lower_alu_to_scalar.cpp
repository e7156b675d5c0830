// Turns arithmetic on vectors into arithmetic on their lanes. Vectors remain where memory, images,
// other invocations or packing need them.
//
//     fadd a, b   =>   vec2(a.x + b.x, a.y + b.y)
//     dot a, b    =>   a.x * b.x + a.y * b.y
#include "nacre/constants.hpp"
#include "nacre/interface.hpp"
#include "nacre/lower.hpp"
#include "nacre/pointer.hpp"
#include "nacre/rewrite.hpp"

namespace nacre {
namespace {

using Lanes = std::vector<Value>;

bool gives_pair(Inst inst) {
  return inst.is(Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended, Op::ModfStruct, Op::FrexpStruct,
                 Op::Modf, Op::Frexp);
}

bool mixes_lanes(Inst inst) {
  return inst.is(Op::Dot, Op::Any, Op::All, Op::Length, Op::Distance, Op::Normalize, Op::Cross, Op::Reflect,
                 Op::Refract, Op::FaceForward);
}

bool is_vector_arithmetic(Inst inst) {
  // SPIR-V wants a conversion with a rounding mode to feed its store directly.
  if (inst.has(Trait::Componentwise)) return inst.type().is_vector() && !inst.decoration(Decoration::FPRoundingMode);
  if (inst.is(Op::Bitcast)) return inst.type().is_vector() && inst.type().lanes() == inst.arg(0).type().lanes();
  if (!gives_pair(inst) && !mixes_lanes(inst)) return false;
  // A float with an encoding, such as bfloat16, has dot products and no other arithmetic.
  const Type operand = inst.arg(0).type();
  return operand.is_vector() && !(operand.scalar().is_float() && operand.scalar().arg_count() != 1);
}

class Scalarizer {
 public:
  Scalarizer(Builder& builder, Inst inst, PairTypes& pairs) : b_(builder), inst_(inst), pairs_(pairs) {
    allow_arithmetic(inst.type());
    allow_arithmetic(inst.arg(0).type());
  }

  Value run() { return gives_pair(inst_) ? split_pair() : mixes_lanes(inst_) ? expand_geometry() : split_lanewise(); }

 private:
  template <class MakeLane>
  Value each(MakeLane&& make_lane) {
    return b_.build(inst_.type(), make_lane);
  }

  Lanes operands_for_lane(std::uint32_t lane) {
    Lanes args;
    for (const Value arg : inst_.args())
      if (!arg.type().is_pointer()) args.push_back(b_.part(arg, lane));
    return args;
  }

  Lanes lanes_of(std::uint32_t operand) {
    Lanes lanes;
    for (std::uint32_t i = 0; i < inst_.arg(operand).type().lanes(); ++i)
      lanes.push_back(b_.part(inst_.arg(operand), i));
    return lanes;
  }

  Value split_lanewise() {
    return each([&](std::uint32_t i) {
      const Lanes args = operands_for_lane(i);
      return inst_.is(Op::VectorTimesScalar) ? b_.alu(Op::FMul, args)
                                             : copy_instruction(b_, inst_, inst_.type().scalar(), args);
    });
  }

  Value split_pair() {
    const bool stores_second = inst_.is(Op::Modf, Op::Frexp);
    const Op op = inst_.is(Op::Modf) ? Op::ModfStruct : inst_.is(Op::Frexp) ? Op::FrexpStruct : inst_.op();
    const Type first = stores_second ? inst_.type() : inst_.type().element(0);
    const Type second = stores_second ? inst_.arg(1).type().pointee() : inst_.type().element(1);
    if (!second) return {};
    Lanes results;
    for (std::uint32_t i = 0; i < first.lanes(); ++i)
      results.push_back(b_.emit(op, pairs_.of(first.scalar(), second.scalar()), operands_for_lane(i)));
    const Value firsts = b_.build(first, [&](std::uint32_t i) { return b_.extract(results[i], 0); });
    const Value seconds = b_.build(second, [&](std::uint32_t i) { return b_.extract(results[i], 1); });
    if (!stores_second) return b_.construct(inst_.type(), {firsts, seconds});
    MemoryOperands::required_for(inst_.arg(1)).store(b_, inst_.arg(1), seconds);
    return firsts;
  }

  Value reduce(Op op, const Lanes& lanes) {
    Value result = lanes[0];
    for (std::size_t i = 1; i < lanes.size(); ++i) result = b_.alu(op, {result, lanes[i]});
    return result;
  }

  Lanes zip(Op op, const Lanes& x, const Lanes& y) {
    Lanes results;
    for (std::size_t i = 0; i < x.size(); ++i) results.push_back(b_.alu(op, {x[i], y[i]}));
    return results;
  }

  Value dot(const Lanes& x, const Lanes& y) { return reduce(Op::FAdd, zip(Op::FMul, x, y)); }
  Value length(const Lanes& x) { return b_.alu(Op::Sqrt, {dot(x, x)}); }
  Value number(double value) const { return float_constant(inst_.type().scalar(), value); }
  Value is_negative(Value x) { return b_.alu(Op::FOrdLessThan, {x, number(0)}); }

  // Each follows the formula by which GLSL.std.450 defines it.
  Value expand_geometry() {
    const Lanes x = lanes_of(0);
    const Lanes y = inst_.arg_count() > 1 ? lanes_of(1) : Lanes();
    switch (inst_.op()) {
      case Op::Any: return reduce(Op::LogicalOr, x);
      case Op::All: return reduce(Op::LogicalAnd, x);
      case Op::Dot: return dot(x, y);
      case Op::Length: return length(x);
      case Op::Distance: return length(zip(Op::FSub, x, y));
      case Op::Normalize: return each([&, size = length(x)](std::uint32_t i) { return b_.fdiv(x[i], size); });
      case Op::Cross:
        return each([&](std::uint32_t i) {
          const Value forwards = b_.fmul(x[(i + 1) % 3], y[(i + 2) % 3]);
          return b_.fsub(forwards, b_.fmul(y[(i + 1) % 3], x[(i + 2) % 3]));
        });
      case Op::Reflect:
        return each([&, twice = b_.fmul(number(2), dot(y, x))](std::uint32_t i) {
          return b_.fsub(x[i], b_.fmul(twice, y[i]));
        });
      case Op::FaceForward:
        return each([&, faces = is_negative(dot(lanes_of(2), y))](std::uint32_t i) {
          return b_.select(faces, x[i], b_.fneg(x[i]));
        });
      default: return refract(x, y);
    }
  }

  Value refract(const Lanes& incident, const Lanes& normal) {
    const Value eta = b_.convert(inst_.arg(2), inst_.type().scalar());
    const Value cosine = dot(normal, incident);
    const Value sine_squared = b_.fsub(number(1), b_.fmul(cosine, cosine));
    const Value k = b_.fsub(number(1), b_.fmul(b_.fmul(eta, eta), sine_squared));
    const Value reflects_all = is_negative(k);
    const Value root = b_.alu(Op::Sqrt, {k});
    const Value along = b_.fadd(b_.fmul(eta, cosine), root);
    return each([&](std::uint32_t i) {
      const Value straight = b_.fmul(eta, incident[i]);
      return b_.select(reflects_all, number(0), b_.fsub(straight, b_.fmul(along, normal[i])));
    });
  }

  Builder& b_;
  Inst inst_;
  PairTypes& pairs_;
};

}  // namespace

bool lower_alu_to_scalar(Shader& shader) {
  PairTypes pairs;
  return lower_instructions(shader, is_vector_arithmetic,
                            [&](Builder& b, Inst inst) { return Scalarizer(b, inst, pairs).run(); });
}

}  // namespace nacre
